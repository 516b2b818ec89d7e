package io.latchkey.internal.redis;

import io.lettuce.core.RedisURI;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Redis URIs. An error never quotes the URI, because it may hold a password. */
public final class Uris {
    private static final Set<String> SCHEMES = Set.of("redis", "rediss", "redis-sentinel", "rediss-sentinel");
    private static final Pattern PARTS =
            Pattern.compile("(?<scheme>[A-Za-z-]+)://((?<login>[^/?#]*)@)?(?<hosts>[^/?#@]*)(?<rest>[/?#][^@]*)?");
    private static final Pattern HOST = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(:[1-9]\\d{0,4})?");
    private static final String ENCODING = "percent-encode any of / ? # % @ and spaces in the password";

    private Uris() {}

    public static RedisURI parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid("write it as redis://[[user]:password@]host[:port][/database], and " + ENCODING);
        }
        String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
        if (!SCHEMES.contains(scheme)) {
            throw invalid("the scheme must be redis, rediss, redis-sentinel or rediss-sentinel");
        }
        boolean isSentinel = scheme.endsWith("-sentinel");
        String[] hosts = parts.group("hosts").split("\\s*,\\s*", -1);
        if (hosts.length > 1 && !isSentinel) {
            throw invalid("only redis-sentinel:// lists several hosts; give each Cluster seed a URI of its own");
        }
        for (String host : hosts) {
            if (!HOST.matcher(host).matches()) {
                throw invalid("it needs a host name, and a port from 1 to 65535 if any");
            }
        }
        String login = parts.group("login") == null ? "" : parts.group("login").replace("@", "%40") + "@";
        String rest = parts.group("rest") == null ? "" : parts.group("rest");
        try {
            if (isSentinel) {
                return RedisURI.create(scheme + "://" + login + String.join(",", hosts) + rest);
            }
            // Lettuce takes the port for part of a name that java.net.URI rejects, such as one with an underscore.
            String name = hosts[0].replaceFirst(":\\d+$", "");
            RedisURI uri = RedisURI.create(scheme + "://" + login + "host" + hosts[0].substring(name.length()) + rest);
            uri.setHost(name);
            return uri;
        } catch (IllegalArgumentException withPassword) {
            String master = isSentinel ? "it must end in #MASTER-NAME, " : "";
            throw invalid(master + "the port must be at most 65535 and the database a number; " + ENCODING);
        }
    }

    private static IllegalArgumentException invalid(String fix) {
        return new IllegalArgumentException("The Redis URI is not valid: " + fix);
    }
}
