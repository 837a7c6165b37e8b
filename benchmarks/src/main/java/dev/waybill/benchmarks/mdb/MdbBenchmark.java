package dev.waybill.benchmarks.mdb;

import dev.waybill.benchmarks.Machine;
import dev.waybill.benchmarks.Table;
import dev.waybill.store.postgres.testing.Programs;
import dev.waybill.store.postgres.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

@Command(
        name = "mdb",
        sortOptions = false,
        description = {
            "One MDB on Payara Micro, fed by Waybill's adapter and by Artemis's.",
            "It drains backlogs of persistent messages of 1 KiB, each in a transaction of the container's."
        })
public final class MdbBenchmark implements Callable<Integer> {
    @Option(names = "--rounds", description = "Measured rounds.")
    private int rounds = 5;

    @Option(names = "--seconds", description = "About how long each provider drains in a round.")
    private double seconds = 2;

    @Option(names = "--warmup", description = "Seconds that each provider drains before the first round.")
    private double warmup = 25;

    @Option(names = "--shapes", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
    private List<Shape> shapes = List.of(Shape.CONSUME, Shape.SEND, Shape.DATABASE);

    @Option(
            names = "--providers",
            split = ",",
            defaultValue = "waybill,artemis",
            converter = ProviderName.class,
            description =
                    "To race Artemis's journal type, buffer time-out in ns and consumer window in bytes, add such as"
                            + " artemis:MAPPED:20000:1048576.")
    private List<Provider> providers = List.of();

    @Option(names = "--concurrency", description = "Deliveries at once, up to the 32 of the server's pools.")
    private int concurrency = 8;

    static final class ProviderName implements ITypeConverter<Provider> {
        @Override
        public Provider convert(String name) {
            return Provider.parse(name);
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.println(Machine.describe());
        List<String> columns = new ArrayList<>(List.of("Shape"));
        providers.forEach(provider -> columns.add(provider.name()));
        columns.add("Waybill to the best other");
        var table = new Table(
                "Messages a second through an MDB, %d at once: median (least-most) of %d rounds"
                        .formatted(concurrency, rounds),
                columns.toArray(String[]::new));
        for (Shape shape : shapes) {
            List<Contender> contenders = race(shape);
            List<String> cells = new ArrayList<>(List.of(shape.label));
            contenders.forEach(contender -> cells.add(contender.rates.spread("%,.0f")));
            cells.add(ratio(contenders));
            table.row(cells.toArray());
        }
        return 0;
    }

    private List<Contender> race(Shape shape) throws IOException, InterruptedException {
        List<Contender> contenders = new ArrayList<>();
        try (var scratch = new Programs();
                TestServer postgres =
                        shape == Shape.DATABASE ? new TestServer().start("max_prepared_transactions=100") : null) {
            try {
                for (Provider provider : providers) {
                    Path folder = Files.createTempDirectory(scratch.folder(), provider.adapter());
                    var contender = new Contender(
                            provider,
                            shape,
                            concurrency,
                            folder,
                            postgres == null ? null : postgres.newEmptyDatabase());
                    contenders.add(contender);
                    contender.warmUp(warmup, seconds);
                }
                List<Contender> order = new ArrayList<>(contenders);
                for (int round = 0; round < rounds; round++) {
                    for (Contender contender : order) {
                        contender.measure(seconds);
                    }
                    Collections.rotate(order, 1);
                }
            } finally {
                contenders.forEach(Contender::close);
            }
        }
        return contenders;
    }

    private static String ratio(List<Contender> contenders) {
        OptionalDouble waybill = medians(contenders, true).max();
        OptionalDouble other = medians(contenders, false).max();
        return waybill.isPresent() && other.isPresent()
                ? "%.2f".formatted(waybill.getAsDouble() / other.getAsDouble())
                : "";
    }

    private static DoubleStream medians(List<Contender> contenders, boolean ofWaybill) {
        return contenders.stream()
                .filter(contender -> contender.provider.isWaybill() == ofWaybill)
                .mapToDouble(contender -> contender.rates.median());
    }
}
