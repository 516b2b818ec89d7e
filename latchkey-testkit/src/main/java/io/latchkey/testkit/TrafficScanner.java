package io.latchkey.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Finds text in a stream, also where it straddles two chunks. Bytes are held as Latin-1, one character each. */
final class TrafficScanner {
    private static final int OVERLAP = 1_024;

    private String window = "";
    private int chunkStart;

    static String asLatin1(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > OVERLAP) {
            throw new IllegalArgumentException("The text to look for is over " + OVERLAP + " bytes long");
        }
        return new String(bytes, ISO_8859_1);
    }

    void advance(byte[] chunk) {
        String tail = window.substring(Math.max(0, window.length() - OVERLAP));
        chunkStart = tail.length();
        window = tail + new String(chunk, ISO_8859_1);
    }

    /** Whether the text ends in the latest chunk. */
    boolean justSaw(String latin1) {
        return window.indexOf(latin1, chunkStart - latin1.length() + 1) >= 0;
    }
}
