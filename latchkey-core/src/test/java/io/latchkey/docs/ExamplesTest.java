package io.latchkey.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.latchkey.Latchkey;
import io.latchkey.testkit.RedisTopology;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles and runs the Java blocks of the docs, with their assertions on. The Spring ones are the starter's to test. */
public class ExamplesTest {
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
    private static final String PROGRAM = """
            import io.latchkey.*;
            import java.time.*;
            import java.time.temporal.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;
            import java.util.concurrent.locks.*;

            public class Examples {
                public static Latchkey latchkey;
                static final io.latchkey.docs.ExamplesTest.Orders orders = new io.latchkey.docs.ExamplesTest.Orders();
                static final String change = "paid";

                public static void run() {
            %s
                }
            }
            """;

    /** The application's store that the examples speak of. */
    public static final class Orders {
        private long highestId = 41;

        public void update(String change, long token) {
            assertThat(token).as(change).isPositive();
        }

        public long highestId() {
            return highestId;
        }

        public void insertAndCommit(long id) {
            assertThat(id).isEqualTo(++highestId);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "README.zh-CN.md", "docs/primitives.md", "docs/ids.md", "docs/operations.md"})
    void runAsWritten(String page, @TempDir Path folder) throws Exception {
        List<String> blocks = JAVA_BLOCK
                .matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .filter(block -> !block.contains("@Locked"))
                .toList();
        assertThat(blocks).isNotEmpty();

        try (RedisTopology redis = RedisTopology.standalone().start()) {
            redis.initialize("default");
            String body = blocks.stream().map(block -> "{\n" + block + "}\n").collect(Collectors.joining());
            compile(PROGRAM.formatted(body.replace("redis://localhost", redis.uri())), folder);

            try (Latchkey latchkey = Latchkey.connect(redis.uri());
                    URLClassLoader loader = new URLClassLoader(
                            new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
                loader.setDefaultAssertionStatus(true);
                Class<?> examples = loader.loadClass("Examples");
                examples.getField("latchkey").set(null, latchkey);
                examples.getMethod("run").invoke(null);
            }
        }
    }

    private static void compile(String program, Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Examples.java"), program);
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-encoding", "UTF-8", "-proc:none", source.toString());
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    }
}
