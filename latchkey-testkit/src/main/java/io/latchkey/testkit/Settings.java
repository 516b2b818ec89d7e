package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the nodes of one topology share, and the configuration lines and URIs that follow from it. */
record Settings(
        Path binary,
        @Nullable String password,
        @Nullable String sentinelPassword,
        @Nullable Certificate certificate,
        Duration failureTimeout,
        boolean adjustableClock,
        List<String> extraLines) {

    /** The kit, replicas and Sentinels log in as this user, so a test may restrict the default user at will. */
    static final String ADMIN = "latchkey-testkit";

    static final String ADMIN_PASSWORD = UUID.randomUUID().toString();

    List<String> networkLines(String address, int port) {
        List<String> lines = new ArrayList<>(List.of("bind " + address, "protected-mode no"));
        if (certificate == null) {
            lines.add("port " + port);
        } else {
            lines.addAll(List.of(
                    "port 0",
                    "tls-port " + port,
                    "tls-cert-file " + quote(certificate.pemFile().toString()),
                    "tls-key-file " + quote(certificate.keyFile().toString()),
                    "tls-ca-cert-file " + quote(certificate.pemFile().toString()),
                    "tls-auth-clients no",
                    "tls-replication yes"));
        }
        return lines;
    }

    List<String> dataNodeLines(String address) {
        List<String> lines = new ArrayList<>(List.of(
                "save \"\"",
                "appendfsync no",
                // A copy through the disk is online at once; a diskless one waits for an acknowledgement.
                "repl-diskless-sync no",
                "repl-diskless-sync-delay 0",
                "replica-announce-ip " + address,
                "user " + ADMIN + " on >" + ADMIN_PASSWORD + " ~* &* +@all",
                "masteruser " + ADMIN,
                "masterauth " + ADMIN_PASSWORD));
        if (adjustableClock) {
            // A thread inside libfaketime at the moment of a fork would deadlock the child.
            lines.add("jemalloc-bg-thread no");
        }
        if (password != null) {
            lines.add("requirepass " + quote(password));
        }
        return lines;
    }

    String scheme() {
        return certificate == null ? "redis" : "rediss";
    }

    String defaultUserInfo() {
        return password == null ? "" : userInfo("", password);
    }

    static String userInfo(String user, String password) {
        return percentEncode(user) + ":" + percentEncode(password) + "@";
    }

    /** Makes any text one word of a configuration line. */
    static String quote(String text) {
        return '"' + HexFormat.of().withPrefix("\\x").formatHex(text.getBytes(UTF_8)) + '"';
    }

    private static String percentEncode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
