package dev.waybill.benchmarks;

import dev.waybill.benchmarks.growth.GrowthBenchmark;
import dev.waybill.benchmarks.insurance.InsuranceBenchmark;
import dev.waybill.benchmarks.mdb.MdbBenchmark;
import dev.waybill.benchmarks.network.NetworkBenchmark;
import dev.waybill.benchmarks.peers.PeersBenchmark;
import dev.waybill.benchmarks.postgresql.PostgresBenchmark;
import dev.waybill.benchmarks.syncs.SyncsBenchmark;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "benchmarks/run",
        description = "Measures Waybill. Run it on an idle machine, and compare only figures from one run.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            AllBenchmarks.class,
            PeersBenchmark.class,
            SyncsBenchmark.class,
            MdbBenchmark.class,
            InsuranceBenchmark.class,
            GrowthBenchmark.class,
            PostgresBenchmark.class,
            NetworkBenchmark.class
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }
}
