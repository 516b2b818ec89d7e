package io.latchkey.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.h2.tools.Server;
import org.springframework.core.io.ClassPathResource;

/** A throwaway database on loopback: PostgreSQL if it is installed, or else H2 in server mode. */
record Database(String url, String password, Stop stop) implements AutoCloseable {
    static final String USER = "shop";

    interface Stop {
        void run() throws IOException;
    }

    static Database start() throws IOException, SQLException {
        String password = UUID.randomUUID().toString();
        Optional<Path> postgres = Boolean.getBoolean("shop.h2") ? Optional.empty() : findPostgres();
        return postgres.isPresent() ? startPostgres(postgres.get(), password) : startH2(password);
    }

    // Debian keeps the server's programs off the path, in a folder for each version.
    private static Optional<Path> findPostgres() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        return Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                                .map(Path::of),
                        Stream.ofNullable(versions)
                                .flatMap(Stream::of)
                                .map(version -> version.toPath().resolve("bin")))
                .filter(bin -> Files.isExecutable(bin.resolve("postgres")) && Files.isExecutable(bin.resolve("initdb")))
                .filter(Database::canRun)
                .findFirst();
    }

    // PostgreSQL refuses to run as root.
    private static List<String> unprivileged(String... command) {
        List<String> prefix = System.getProperty("user.name").equals("root")
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env", "TMPDIR=/tmp")
                : List.of();
        return Stream.concat(prefix.stream(), Stream.of(command)).toList();
    }

    // A container may lack setpriv or any user but root, and that user may not reach a PostgreSQL in root's home.
    private static boolean canRun(Path bin) {
        List<String> probe = unprivileged("test", "-x", bin.resolve("initdb").toString());
        try {
            if (new ProcessBuilder(probe).start().onExit().join().exitValue() == 0) {
                return true;
            }
            System.err.println("Not using the PostgreSQL in " + bin + ": only root can run it here");
        } catch (IOException e) {
            System.err.println("Not using the PostgreSQL in " + bin + ": " + e.getMessage());
        }
        return false;
    }

    private static Database startPostgres(Path bin, String password) throws IOException {
        int port = freePort();
        String script = new ClassPathResource("postgres.sh").getContentAsString(UTF_8);
        List<String> command = unprivileged(
                "sh", "-c", script, "postgres.sh", bin.toAbsolutePath().toString(), "" + port);
        Process server = new ProcessBuilder(command).redirectErrorStream(true).start();
        server.outputWriter(UTF_8).append(password).append('\n').flush();
        awaitReady(server.inputReader(UTF_8));
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/postgres", password, () -> {
            server.getOutputStream().close();
            server.onExit().join();
        });
    }

    private static void awaitReady(BufferedReader server) throws IOException {
        StringBuilder output = new StringBuilder();
        for (String line = server.readLine(); !"ready".equals(line); line = server.readLine()) {
            if (line == null) {
                throw new IOException("PostgreSQL did not start:" + output);
            }
            output.append('\n').append(line);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Database startH2(String password) throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        String name = "mem:" + UUID.randomUUID() + ";MODE=PostgreSQL;LOCK_TIMEOUT=30000";
        DriverManager.getConnection("jdbc:h2:" + name + ";DB_CLOSE_DELAY=-1", USER, password)
                .close();
        Server server = Server.createTcpServer("-tcpPort", "0").start();
        return new Database("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + name, password, server::stop);
    }

    @Override
    public void close() throws IOException {
        stop.run();
    }

    @Override
    public String toString() {
        return url;
    }
}
