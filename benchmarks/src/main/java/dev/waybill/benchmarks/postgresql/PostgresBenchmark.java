package dev.waybill.benchmarks.postgresql;

import dev.waybill.benchmarks.Machine;
import dev.waybill.store.postgres.testing.Programs;
import dev.waybill.store.postgres.testing.TestServer;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "postgresql",
        sortOptions = false,
        description = {
            "Waybill, through JMS, beside a bare SKIP LOCKED table.",
            "It starts a PostgreSQL with default settings in the temporary folder. Messages are persistent, of 1 KiB."
        })
public final class PostgresBenchmark implements Callable<Integer> {
    enum Part {
        RATES,
        WAKEUP,
        MDB,
        DEPTH,
        CHURN
    }

    @Parameters(
            defaultValue = "rates",
            description =
                    "rates, wakeup (of a listener on another node), mdb (the same with an MDB too), depth, churn.")
    private List<Part> parts = List.of();

    @Mixin
    private Options options = new Options();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting of PostgreSQL's.")
    private List<String> settings = List.of();

    @Override
    public Integer call() throws Exception {
        try (var server = new TestServer().start(settings.toArray(String[]::new));
                var scratch = new Programs()) {
            System.setProperty("waybill.data", scratch.folder().toString());
            System.setProperty("waybill.keys", scratch.folder().resolve("keys").toString());
            System.out.printf(
                    "PostgreSQL %s on port %d, %s%n",
                    server.sql("postgres", "SHOW server_version").get(0), server.port(), Machine.describe());
            for (Part part : parts) {
                switch (part) {
                    case RATES -> new Rates(options).run(server);
                    case WAKEUP -> WakeUp.run(server, options, null);
                    case MDB -> WakeUp.run(server, options, scratch.folder());
                    case DEPTH -> Depth.run(server, options);
                    case CHURN -> Churn.run(server, options);
                }
            }
        }
        return 0;
    }
}
