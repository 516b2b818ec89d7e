package io.latchkey.cli.demo;

import io.latchkey.cli.common.Exit;
import io.latchkey.cli.common.Failure;
import io.latchkey.cli.common.Table;
import io.latchkey.cli.common.Text;
import io.latchkey.cli.demo.Event.Action;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        header = "Run a flash sale across four JVMs, without Latchkey and with it.",
        description = "With Latchkey, one seller is killed holding the lock and another is frozen past its lease."
                + " Exits 1 unless Latchkey's counts are exact.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class DemoCommand implements Callable<Integer> {
    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Use this Redis in place of starting one. Only keys under latchkey:demo-RANDOM: are"
                    + " touched, and they are removed at the end.")
    private @Nullable String uri;

    @Option(names = "--ca-file", paramLabel = "FILE", description = "PEM certificates to trust for --redis.")
    private @Nullable Path caFile;

    @Option(
            names = "--failover",
            description = "Run on Sentinel, kill the primary while its replica lags, and write a timeline.")
    private boolean failover;

    @Option(
            names = "--timeline",
            paramLabel = "FILE",
            description = "Write the HTML timeline here. Default with --failover: latchkey-timeline.html.")
    private @Nullable Path timelineFile;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        if (failover && uri != null) {
            throw new Failure(
                    Exit.USAGE, "--failover kills a primary, so it starts its own servers. Leave out --redis");
        }
        Path page = timelineFile == null && failover ? Path.of("latchkey-timeline.html") : timelineFile;
        try (Venue venue = openVenue();
                Stock stock = new Stock(venue);
                Sellers sellers = new Sellers()) {
            Runnable tidy = () -> {
                sellers.close();
                stock.removeAllKeys();
            };
            Thread onInterrupt = new Thread(uri == null ? () -> {} : tidy);
            Runtime.getRuntime().addShutdownHook(onInterrupt);
            try {
                return sell(venue, stock, sellers, page).code();
            } finally {
                Runtime.getRuntime().removeShutdownHook(onInterrupt);
                tidy.run();
            }
        }
    }

    private Venue openVenue() {
        if (uri != null) {
            return Venue.at(uri, caFile);
        }
        if (!failover) {
            out().println("Starting Redis.");
            return Venue.standalone();
        }
        out().println("Starting a primary, a replica and three Sentinels for the lock.");
        out().println("The stock is on a separate Redis, as it would be in your database: this failover loses writes.");
        return Venue.sentinel();
    }

    private Exit sell(Venue venue, Stock stock, Sellers sellers, @Nullable Path page) throws InterruptedException {
        stock.fill();
        out().printf(
                        "Starting %d sellers, each a JVM. They share %d items: read the stock, take payment, write it back.%n",
                        Sellers.COUNT, Seller.STOCK);
        sellers.start(venue);

        out().printf("%nRound 1: synchronized%n");
        Journal first = sellers.open("synchronized");
        sellers.awaitAll(Action.DONE);
        Counts plain = Counts.of(first, stock.readPlain());
        out().printf("          Sold out, after %d sales.%n", plain.sold());

        out().printf("%nRound 2: Latchkey, with a lease of %s%n", Text.of(Seller.LEASE));
        Journal second = sellers.open("latchkey " + Faults.cues(failover));
        Timeline timeline = new Timeline(second);
        Faults faults = new Faults(sellers, second, (event, sentence) -> out().println(timeline.note(event, sentence)));
        faults.killHolder();
        if (failover) {
            faults.loseWritesInFailover(venue.servers().get(0));
        }
        boolean refused = faults.freezeHolder();
        sellers.awaitAll(Action.DONE);
        Counts locked = Counts.of(second, stock.readFenced());
        out().printf("          Sold out, after %d sales.%n%n", locked.sold());

        Table table = new Table("", "synchronized", "Latchkey");
        Counts.sideBySide(plain, locked).forEach(row -> table.row(row.toArray()));
        table.lines().forEach(out()::println);
        boolean exact = locked.isExact() && refused;
        out().printf(
                        "%n%s%n",
                        exact
                                ? "Latchkey's counts are exact: each item was sold once."
                                : "Latchkey's counts are WRONG.");
        if (page != null) {
            write(page, timeline.page(plain, locked));
        }
        return exact ? Exit.OK : Exit.NO;
    }

    private void write(Path page, String html) {
        try {
            Files.writeString(page, html);
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "Cannot write " + page + ". Give --timeline a file in a writable folder");
        }
        out().println("Timeline: " + page.toAbsolutePath().toUri());
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
