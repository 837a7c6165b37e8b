package dev.waybill.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code waybill serve}: checks what it can before anything starts, then serves until the process is told to end. */
@Command(
        name = "serve",
        description = "Starts Payara Micro with the Waybill adapter and your applications, on one loopback port.",
        footerHeading = "%nSettings, from the environment:%n",
        footer = {
            "  WAYBILL_PORT            The HTTP port (8080).",
            "  WAYBILL_DATA            The folder for the store and the logs (./data).",
            "  WAYBILL_URL             The store (the file store under WAYBILL_DATA).",
            "  WAYBILL_ADMIN_PASSWORD  Read at the first start only; generated if unset."
        })
final class ServeCommand implements Callable<Integer> {
    private static final int NEWEST_JAVA = 21;

    @Option(names = "--demo", description = "Adds the insurance application, its simulated hosts and two agents.")
    private boolean demo;

    @Option(names = "--deploy", paramLabel = "FILE", description = "Deploys a WAR, an EJB jar or a RAR. Repeatable.")
    private List<Path> archives = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
        try {
            serve();
            return ExitCode.OK;
        } catch (StartFailure e) {
            System.err.println("waybill: " + e.getMessage());
        } catch (IOException e) {
            System.err.println("waybill: " + e);
        }
        return ExitCode.SOFTWARE;
    }

    private void serve() throws StartFailure, IOException, InterruptedException {
        requireSupportedJava();
        Settings settings = Settings.read(System.getProperties(), System.getenv());
        Distribution distribution = Distribution.locate();
        List<Application> applications = new ArrayList<>();
        if (demo) {
            applications.add(Application.of(distribution.insurance()));
        }
        for (Path archive : archives) {
            applications.add(Application.of(archive));
        }
        DataFolder data = DataFolder.claim(settings.data());
        new Server(settings, distribution, data, demo).start(applications);
        new CountDownLatch(1).await();
    }

    private static void requireSupportedJava() throws StartFailure {
        int java = Runtime.version().feature();
        if (java > NEWEST_JAVA) {
            throw new StartFailure("Payara Micro 6 runs on Java 17 to %d, but %s is Java %d. Set JAVA_HOME to a JDK 17."
                    .formatted(NEWEST_JAVA, System.getProperty("java.home"), java));
        }
    }
}
