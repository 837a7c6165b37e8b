package dev.waybill.benchmarks.peers;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.nio.file.Path;

public enum Provider {
    WAYBILL("Waybill", "waybill-(?!.*(postgres|tests))|rocksdbjni|bcprov|bcpkix|bcutil"),
    ARTEMIS("Artemis", "artemis|activemq-artemis|netty|commons|caffeine|jctools|micrometer|slf4j|jakarta.transaction"),
    CLASSIC("ActiveMQ Classic", "activemq-(?!artemis)|hawtbuf|jackson|slf4j|jakarta.annotation");

    final String title;
    private final String jars;

    interface Connections {
        Connection open() throws JMSException;
    }

    record Running(Connections connections, AutoCloseable engine) {}

    Provider(String title, String jars) {
        this.title = title;
        this.jars = jars;
    }

    /** A start is timed, so no provider searches another's jars. */
    public boolean needs(String jar) {
        return jar.matches("(jakarta.jms-api|" + jars + ").*");
    }

    Running start(Path folder, Workload workload) throws Exception {
        return switch (this) {
            case WAYBILL -> Embedded.start(folder);
            case ARTEMIS -> Artemis.start(folder, workload);
            case CLASSIC -> Classic.start(folder);
        };
    }
}
