package io.latchkey.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;

/** How a command ended. */
record Outcome(int exit, String out, String err) {
    /** Runs the command in this JVM. */
    static Outcome of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.execute(new PrintWriter(out, true), new PrintWriter(err, true), args);
        return new Outcome(exit, out.toString(), err.toString());
    }

    Outcome succeeded() {
        assertThat(exit).as("%s", this).isZero();
        assertThat(err).isEmpty();
        return this;
    }

    Outcome failed(int code, String... words) {
        assertThat(exit).as("%s", this).isEqualTo(code);
        assertThat(err).hasLineCount(1).startsWith("latchkey: ").contains(words);
        return this;
    }

    JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }
}
