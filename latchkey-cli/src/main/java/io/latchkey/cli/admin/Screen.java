package io.latchkey.cli.admin;

import io.latchkey.cli.common.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.NonBlockingReader;

/** The whole terminal, given back as it was on closing or on a signal. */
final class Screen implements AutoCloseable {
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";
    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";
    private static final String HOME = "\033[H";
    private static final String CLEAR_LINE = "\033[K";
    private static final String CLEAR_BELOW = "\033[J";
    private static final String REVERSE = "\033[7m";
    private static final String PLAIN = "\033[m";

    private final Terminal terminal;
    private final Attributes original;
    private final AtomicBoolean closed = new AtomicBoolean();

    Screen() throws IOException {
        terminal = TerminalBuilder.builder()
                .system(true)
                .provider("exec")
                .nativeSignals(false)
                .graphemeCluster(false)
                .encoding(StandardCharsets.UTF_8)
                .build();
        original = terminal.enterRawMode();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        write(ENTER);
    }

    static boolean isAvailable() throws IOException {
        TerminalProvider provider = TerminalProvider.load("exec");
        return provider.isSystemStream(SystemStream.Input) && provider.isSystemStream(SystemStream.Output);
    }

    /** Columns and rows. A terminal that was never given a size reports zeros. */
    Size size() {
        Size size = terminal.getSize();
        return size.getColumns() > 0 && size.getRows() > 0 ? size : new Size(80, 24);
    }

    /** Shows what fits, with one line as a bar. */
    void draw(List<String> lines, int bar, Size size) {
        List<String> shown = new ArrayList<>();
        for (String whole : lines.subList(0, Math.min(lines.size(), size.getRows()))) {
            String line = Text.cut(whole, size.getColumns());
            String filling = " ".repeat(Math.max(0, size.getColumns() - Text.width(line)));
            shown.add(CLEAR_LINE + (shown.size() == bar ? REVERSE + line + filling + PLAIN : line));
        }
        write(HOME + String.join("\r\n", shown) + (shown.size() < size.getRows() ? "\r\n" + CLEAR_BELOW : ""));
    }

    /** Waits for a key or for the time, and returns whether the user wants to leave. */
    boolean awaitQuit(Duration time) throws IOException {
        int key = terminal.reader().read(time.toMillis());
        return key == 'q' || key == 'Q' || key == '\003' || key == NonBlockingReader.EOF;
    }

    private void write(String text) {
        terminal.writer().print(text);
        terminal.flush();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            write(LEAVE);
            terminal.setAttributes(original);
        }
    }
}
