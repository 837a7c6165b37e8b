package dev.waybill.benchmarks.peers;

import dev.waybill.benchmarks.Samples;
import java.util.EnumMap;
import java.util.Map;

/** One figure of one workload, for each provider. */
final class Row {
    final Workload workload;
    final String figure;
    private final Map<Provider, Samples> samples = new EnumMap<>(Provider.class);

    Row(Workload workload, String figure) {
        this.workload = workload;
        this.figure = figure;
    }

    Samples of(Provider provider) {
        return samples.computeIfAbsent(provider, absent -> new Samples());
    }

    /** Waybill against the better peer, by their medians. Above 1 is better, for a time as for a rate. */
    double ratio() {
        double waybill = of(Provider.WAYBILL).median();
        return samples.entrySet().stream()
                .filter(one ->
                        one.getKey() != Provider.WAYBILL && one.getValue().count() > 0)
                .mapToDouble(one -> one.getValue().median())
                .map(peer -> figure.endsWith("/s") ? waybill / peer : peer / waybill)
                .min()
                .orElse(Double.NaN);
    }
}
