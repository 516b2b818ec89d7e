package io.latchkey.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** One direction of a proxied connection. Chunks are stamped as they arrive, so their delays overlap. */
final class DelayLine {
    private static final int CHUNK_BYTES = 32 * 1024;
    private static final int MAX_CHUNKS = 4_096;

    /** About how late a parked thread wakes. The last stretch is spun. */
    private static final long WAKE_UP_NANOS = 60_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never shared.
    private record Chunk(byte[] bytes, long dueNanos) {}

    private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>(MAX_CHUNKS);
    private final LongSupplier delayNanos;

    DelayLine(LongSupplier delayNanos) {
        this.delayNanos = delayNanos;
    }

    /** Reads a socket to its end. */
    void fillFrom(Socket socket) throws InterruptedException {
        byte[] buffer = new byte[CHUNK_BYTES];
        try {
            InputStream in = socket.getInputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                put(Arrays.copyOf(buffer, length));
            }
        } catch (IOException reset) {
            // Travels down the line like an orderly end, so that a blackhole hides it too.
        }
        end();
    }

    void end() throws InterruptedException {
        put(new byte[0]);
    }

    /** Waits until the next chunk is due. An empty one is the end of the stream. */
    byte[] take() throws InterruptedException {
        Chunk chunk = chunks.take();
        for (long left; (left = chunk.dueNanos - System.nanoTime()) > 0; ) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            } else if (left > WAKE_UP_NANOS) {
                LockSupport.parkNanos(left - WAKE_UP_NANOS);
            } else {
                Thread.onSpinWait();
            }
        }
        return chunk.bytes;
    }

    private void put(byte[] bytes) throws InterruptedException {
        chunks.put(new Chunk(bytes, System.nanoTime() + delayNanos.getAsLong()));
    }
}
