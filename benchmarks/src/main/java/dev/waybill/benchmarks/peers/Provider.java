package dev.waybill.benchmarks.peers;

import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;

public enum Provider {
    WAYBILL("Waybill"),
    ARTEMIS("Artemis"),
    CLASSIC("ActiveMQ Classic");

    final String title;

    record Running(ConnectionFactory factory, AutoCloseable engine) {}

    Provider(String title) {
        this.title = title;
    }

    /** A start is timed, so no provider searches another's jars. */
    public boolean needs(String jar) {
        boolean waybills = jar.matches("(waybill-|rocksdbjni|bcprov|bcpkix|bcutil).*");
        return jar.startsWith("jakarta.jms-api")
                || (this == WAYBILL ? waybills && !jar.matches(".*(postgres|tests).*") : !waybills);
    }

    Running start(Path folder, Workload workload) throws Exception {
        return switch (this) {
            case WAYBILL -> {
                var waybill = new WaybillConnectionFactory("waybill:file:" + folder);
                yield new Running(waybill, waybill);
            }
            case ARTEMIS -> Artemis.start(folder, workload);
            case CLASSIC -> Classic.start(folder);
        };
    }
}
