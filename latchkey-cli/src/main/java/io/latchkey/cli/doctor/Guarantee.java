package io.latchkey.cli.doctor;

import com.google.gson.annotations.SerializedName;

/**
 * Whether one promise holds on a deployment.
 *
 * @param id stable, for scripts
 * @param fix what to change or to confirm; empty if it holds
 */
record Guarantee(String id, String promise, Verdict verdict, String fix) {
    /** From best to worst. */
    enum Verdict {
        @SerializedName("holds")
        HOLDS,
        /** It rests on something that cannot be seen from here. */
        @SerializedName("depends")
        DEPENDS,
        @SerializedName("fails")
        FAILS
    }

    static Guarantee of(String id, String promise) {
        return new Guarantee(id, promise, Verdict.HOLDS, "");
    }

    Guarantee failsIf(boolean condition, String remedy) {
        return worsen(condition, Verdict.FAILS, remedy);
    }

    Guarantee dependsIf(boolean condition, String remedy) {
        return worsen(condition, Verdict.DEPENDS, remedy);
    }

    private Guarantee worsen(boolean condition, Verdict found, String remedy) {
        if (!condition || found.compareTo(verdict) < 0) {
            return this;
        }
        return new Guarantee(id, promise, found, found == verdict ? fix + " " + remedy : remedy);
    }
}
