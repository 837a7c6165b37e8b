package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/**
 * One start of the server. The order is what keeps XA transactions whole across a crash: every resource answers, then
 * recovery runs to its end, and only then do applications deploy and begin new transactions.
 */
final class Server {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String ADAPTER = "waybill";
    private static final String DEMO_USERS = "agent1:agents,agent2:agents";
    private static final String CONFIG = "configs.config.server-config.";

    private final Settings settings;
    private final Distribution distribution;
    private final DataFolder data;
    private final boolean demo;
    private volatile boolean serving;
    private volatile boolean failed;
    private volatile boolean stopping;

    Server(Settings settings, Distribution distribution, DataFolder data, boolean demo) {
        this.settings = settings;
        this.distribution = distribution;
        this.data = data;
        this.demo = demo;
    }

    /** Returns when the applications are serving. After a failure the caller must end the process. */
    void start(List<Application> applications) throws StartFailure, IOException {
        requireFreePort();
        TransactionLog transactions = TransactionLog.open(data.transactionLog(), settings.storeUrl());
        ServerLog log = ServerLog.install(data.logs());
        publishSettings();
        System.out.println("Starting Payara Micro ...");
        PayaraMicro payara = PayaraMicro.unpack(data.freshRuntime(), log);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(payara, transactions, log), "waybill-stop"));
        try {
            payara.boot(settings.port(), distribution.h2Recovery(), configuration(transactions));
            closeOpenEndpoints(payara);
            System.out.println("Opening the store ...");
            addAdapter(payara);
            // The log can name this database even when its application is not deployed this time.
            if (data.hasInsuranceDatabase() || applications.stream().anyMatch(Application::isInsurance)) {
                addInsuranceDatabase(payara);
            }
            System.out.println("Recovering transactions ...");
            recover(payara, transactions, log);
            for (Application application : applications) {
                System.out.println("Deploying " + application.archive().getFileName() + " ...");
                payara.run("Cannot deploy " + application.archive(), "deploy", application.deployArguments());
            }
        } catch (StartFailure | RuntimeException e) {
            failed = true;
            String cause = e instanceof StartFailure ? e.getMessage() : e.toString();
            throw new StartFailure(
                    stopping ? "Stopped while starting." : cause + "\nThe server's log is " + log.file(), e);
        }
        serving = true;
        log.serving();
        announce(log);
    }

    private void requireFreePort() throws StartFailure {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), settings.port()));
        } catch (IOException e) {
            throw new StartFailure(
                    "Cannot listen on port %d: %s. Stop what uses it, or set WAYBILL_PORT to another port."
                            .formatted(settings.port(), e.getMessage()),
                    e);
        }
    }

    /** The adapter and the applications read these through MicroProfile Config. */
    private void publishSettings() {
        System.setProperty("waybill.port", Integer.toString(settings.port()));
        System.setProperty("waybill.data", data.root().toString());
        if (demo) {
            System.setProperty("waybill.demo", "true");
            System.setProperty(
                    "waybill.users", settings.users().isEmpty() ? DEMO_USERS : DEMO_USERS + "," + settings.users());
        }
        // An MDB that names no adapter gets Waybill.
        System.setProperty("com.sun.enterprise.connectors.inbound.ramid", ADAPTER);
        // Without this Payara stops waiting for a recovery after 30 s, and carries on as if it had finished.
        System.setProperty("fish.payara.jts.RecoveryResynchTimeout", "0");
    }

    private static Map<String, String> configuration(TransactionLog transactions) {
        return Map.of(
                CONFIG + "network-config.network-listeners.network-listener.http-listener.address",
                LOOPBACK,
                CONFIG + "phone-home-runtime-configuration.enabled",
                "false",
                // The stock default data source opens a port on every interface.
                "resources.jdbc-connection-pool.H2Pool.property.URL",
                "jdbc:h2:mem:default",
                CONFIG + "transaction-service.automatic-recovery",
                "true",
                CONFIG + "transaction-service.tx-log-dir",
                transactions.folder().toString(),
                CONFIG + "transaction-service.property.xa-servername",
                transactions.serverName(),
                // Payara counts this in minutes, and a negative count retries a commit for ever rather than gives it
                // up.
                CONFIG + "transaction-service.retry-timeout-in-seconds",
                "-60",
                // Holds recovery back until recover-transactions starts it.
                CONFIG + "transaction-service.property.recover-txn-delay",
                Integer.toString(Integer.MAX_VALUE));
    }

    /** Payara would serve /metrics, /openapi and /health to anyone. */
    private static void closeOpenEndpoints(PayaraMicro payara) throws StartFailure {
        for (String service : List.of("metrics", "openapi", "microprofile-healthcheck")) {
            payara.run("Cannot switch off " + service, "set-" + service + "-configuration", List.of("--enabled=false"));
        }
    }

    /** Recovery reaches an adapter only through a connector resource that an admin command made. */
    private void addAdapter(PayaraMicro payara) throws StartFailure {
        String problem = "Cannot start the Waybill adapter";
        String pool = "waybill-recovery";
        payara.run(problem, "deploy", new Application(ADAPTER, distribution.adapter()).deployArguments());
        payara.run(
                problem,
                "create-connector-connection-pool",
                List.of(
                        "--raname=" + ADAPTER,
                        "--connectiondefinition=jakarta.jms.ConnectionFactory",
                        "--transactionsupport=XATransaction",
                        pool));
        payara.run(problem, "create-connector-resource", List.of("--poolname=" + pool, "jms/" + pool));
        payara.run(problem, "ping-connection-pool", List.of(pool));
    }

    private void addInsuranceDatabase(PayaraMicro payara) throws StartFailure {
        String problem = "Cannot open the database " + data.insuranceDatabase();
        String pool = "insurance";
        String file = data.insuranceDatabase().toString().replaceAll("[\\\\:=']", "\\\\$0");
        payara.run(
                problem,
                "create-jdbc-connection-pool",
                List.of(
                        "--datasourceclassname=dev.waybill.h2.RecoverableDataSource",
                        "--restype=javax.sql.XADataSource",
                        "--maxpoolsize=64",
                        "--property",
                        "file=" + file,
                        pool));
        payara.run(problem, "create-jdbc-resource", List.of("--connectionpoolid=" + pool, "jdbc/" + pool));
        payara.run(problem, "ping-connection-pool", List.of(pool));
    }

    private void recover(PayaraMicro payara, TransactionLog transactions, ServerLog log)
            throws StartFailure, IOException {
        String problem = "Recovery did not finish, so the transaction log is kept for the next start";
        log.watchRecovery();
        payara.run(problem, "recover-transactions", List.of("server"));
        List<String> warnings = log.recoveryWarnings();
        if (stopping || !warnings.isEmpty()) {
            throw new StartFailure(problem + ": " + (stopping ? "the server is stopping" : warnings.get(0)));
        }
        transactions.recovered(settings.storeUrl());
    }

    @SuppressWarnings("SystemConsoleNull") // The test holds up to Java 21, the newest that this runs on.
    private void announce(ServerLog log) throws IOException {
        System.out.printf("%nWaybill is ready at http://%s:%d/%n", LOOPBACK, settings.port());
        if (Files.exists(data.passwords())) {
            System.out.println("  Passwords: " + data.passwords());
            // Output that is not a terminal usually ends up in a log.
            if (System.console() != null) {
                Files.readAllLines(data.passwords(), UTF_8).stream()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .forEach(line -> System.out.println("    " + line));
            }
        }
        System.out.println("  Log: " + log.file());
        System.out.println("Press Ctrl-C to stop.");
    }

    private void stop(PayaraMicro payara, TransactionLog transactions, ServerLog log) {
        stopping = true;
        if (serving) {
            System.out.println("Stopping ...");
        }
        try {
            payara.stop(ADAPTER);
            log.close();
            if (failed) { // Otherwise a recovery may still be running, and the next start does this.
                transactions.restore();
            }
            data.release();
        } catch (IOException e) {
            System.err.println("waybill: the next start will tidy up what this one could not: " + e);
        }
        if (serving) {
            System.out.println("Stopped.");
        }
    }
}
