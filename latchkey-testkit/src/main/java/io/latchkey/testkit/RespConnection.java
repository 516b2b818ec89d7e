package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A minimal RESP2 client. Replies are strings, longs, lists or null; an error reply is thrown. */
final class RespConnection implements Closeable {
    private final Socket socket;
    private final InputStream in;
    private Charset charset = UTF_8;

    RespConnection(String host, int port, @Nullable Certificate certificate, Duration timeout) throws IOException {
        socket = certificate == null
                ? new Socket()
                : certificate.sslContext().getSocketFactory().createSocket();
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) timeout.toMillis());
            socket.connect(new InetSocketAddress(host, port), (int) timeout.toMillis());
            in = new BufferedInputStream(socket.getInputStream());
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    RespConnection withCharset(Charset charset) {
        this.charset = charset;
        return this;
    }

    @Nullable
    Object call(String... command) throws IOException {
        send(command);
        return read();
    }

    void send(String... command) throws IOException {
        StringBuilder request = new StringBuilder("*" + command.length + "\r\n");
        for (String word : command) {
            request.append('$').append(word.getBytes(charset).length).append("\r\n");
            request.append(word).append("\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(charset));
    }

    @Nullable
    Object read() throws IOException {
        String line = readLine();
        String rest = line.substring(1);
        return switch (line.charAt(0)) {
            case '+' -> rest;
            case '-' -> throw new TestkitException(rest);
            case ':' -> Long.valueOf(rest);
            case '$' -> rest.equals("-1") ? null : readBulk(Integer.parseInt(rest));
            case '*' -> rest.equals("-1") ? null : readArray(Integer.parseInt(rest));
            default -> throw new IOException("not a RESP2 reply: " + line);
        };
    }

    /** Throws away all that arrives, until either side closes the connection. */
    void discardInput() throws IOException {
        socket.setSoTimeout(0);
        in.transferTo(OutputStream.nullOutputStream());
    }

    private String readBulk(int length) throws IOException {
        String text = new String(in.readNBytes(length), charset);
        in.skipNBytes(2);
        return text;
    }

    private List<@Nullable Object> readArray(int length) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (items.size() < length) {
            items.add(read());
        }
        return items;
    }

    private String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\r'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the server closed the connection");
            }
            line.write(next);
        }
        in.skipNBytes(1);
        return line.toString(charset);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
