package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The self-signed certificate of a topology's nodes, in the forms that clients take. It is valid for localhost too. */
public final class Certificate {
    private static final String ALIAS = "redis";
    private static final String PASSWORD = "changeit";
    private static final Map<Set<String>, Certificate> BY_ADDRESSES = new ConcurrentHashMap<>();

    private final Path folder = Reaper.get().newFolder("tls");
    private final SSLContext sslContext;

    private Certificate(Set<String> addresses) {
        Path keyStore = folder.resolve("key.p12");
        String names = addresses.stream().map(address -> ",ip:" + address).collect(joining("", "dns:localhost", ""));
        Subprocess.run(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                ALIAS,
                "-dname",
                "CN=Latchkey test kit",
                "-ext",
                "san=" + names,
                "-ext",
                "bc:c",
                // Valid on a node whose clock was moved back, too.
                "-startdate",
                "-1y",
                "-validity",
                "3650",
                "-keystore",
                keyStore.toString(),
                "-storepass",
                PASSWORD);
        try {
            sslContext = export(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()));
        } catch (IOException | GeneralSecurityException e) {
            throw new TestkitException("Could not make a TLS certificate", e);
        }
    }

    static Certificate of(Set<String> addresses) {
        return BY_ADDRESSES.computeIfAbsent(addresses, Certificate::new);
    }

    /** The certificate as a PEM file, for Lettuce's {@code SslOptions.trustManager} or {@code redis-cli --cacert}. */
    public Path pemFile() {
        return folder.resolve("certificate.pem");
    }

    /** A PKCS #12 trust store that holds the certificate, for {@code javax.net.ssl.trustStore}. */
    public Path trustStore() {
        return folder.resolve("trust.p12");
    }

    /** The password of {@link #trustStore()}. */
    public String trustStorePassword() {
        return PASSWORD;
    }

    /** A context that trusts this certificate and no other. */
    public SSLContext sslContext() {
        return sslContext;
    }

    Path keyFile() {
        return folder.resolve("key.pem");
    }

    private SSLContext export(KeyStore keys) throws IOException, GeneralSecurityException {
        writePem(pemFile(), "CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
        writePem(
                keyFile(),
                "PRIVATE KEY",
                keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());

        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(ALIAS, keys.getCertificate(ALIAS));
        try (OutputStream out = Files.newOutputStream(trustStore())) {
            trusted.store(out, PASSWORD.toCharArray());
        }

        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(content);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
