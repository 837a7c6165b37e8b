package dev.waybill.domain;

import java.nio.file.Path;
import java.util.List;

/**
 * Where the set-up keeps its files.
 *
 * @param domain the domain's folder
 */
public record Layout(Path domain) {
    /** The lifecycle module's property that is {@code true} if the server's JMS defaults go to Waybill. */
    public static final String DEFAULT_JMS = "default-jms";

    /** The lifecycle module's property that is {@code true} if an EAR brings the adapter. */
    public static final String EMBEDDED = "embedded";

    /** A variable of the server's environment. If it is set, the server ends as soon as it has recovered. */
    public static final String RECOVER_ONLY = "WAYBILL_RECOVER_ONLY";

    public Path folder() {
        return domain.resolve("waybill");
    }

    /** The lifecycle module's class path. */
    public List<Path> jars() {
        return List.of(folder().resolve("waybill-payara-domain.jar"), folder().resolve("waybill-micro-extension.jar"));
    }

    /** The unpacked RAR. Payara names an adapter after its folder. */
    public Path adapter() {
        return folder().resolve("adapter/waybill");
    }

    /** Appears when a start is complete, and names the applications that failed, one on a line. */
    public Path started() {
        return folder().resolve("started");
    }
}
