package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One start of the server. The order is what keeps XA transactions whole across a crash: every resource answers, then
 * recovery runs to its end, and only then do applications deploy and begin new transactions.
 */
final class Server {
    private static final String DEMO_USERS = "agent1:agents,agent2:agents,supervisor1:supervisors";
    private static final String CONFIG = "configs.config.server-config.";

    /** While it is set, the adapter's readiness and start-up checks are down. */
    private static final String STARTING = "dev.waybill.starting";

    private final Settings settings;
    private final Distribution distribution;
    private final DataFolder data;
    private final boolean demo;
    private volatile boolean recovered;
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
        Listener listener = settings.listener();
        listener.requireFree();
        // The demo calls its simulated hosts over plain HTTP.
        int plainPort = demo ? listener.plainLoopbackPort() : listener.port();
        TransactionLog transactions = TransactionLog.open(data.transactionLog(), settings.storeUrl());
        ServerLog log = ServerLog.install(data.logs());
        publishSettings(plainPort, transactions);
        PayaraMicro payara = PayaraMicro.unpack(data.freshRuntime(), libraries(), log);
        OwnServer.record(data.root(), listener);
        NodeFile.write(data.root(), settings.node(), settings.address());
        DataSources dataSources = new DataSources(data, payara);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> stop(payara, dataSources, transactions, log), "waybill-stop"));
        boolean insurance = applications.stream().anyMatch(Application::isInsurance);
        List<String> contextRoots;
        try {
            dataSources.connect(settings.dataSources());
            if (settings.storeDatabase().isPresent()
                    && (insurance
                            || transactions.mayHoldDecisionsFor(
                                    settings.storeDatabase().get()))) {
                dataSources.connectInsurance(settings.storeDatabase().get(), distribution.postgresDriver());
            }
            if (insurance
                    && StoreDatabase.isNamedBy(settings.storeUrl())
                    && !dataSources.isConfigured(DataSources.INSURANCE_JNDI_NAME)) {
                System.out.println(
                        "The insurance application keeps its tables in the data folder, so run it on this node alone.");
            }
            transactions.requireDatabases(dataSources.identities());
            System.out.println("Starting Payara Micro ...");
            payara.boot(List.of(listener.configuration(plainPort), configuration(transactions)));
            closeOpenEndpoints(payara);
            dataSources.addConfigured();
            System.out.println("Opening the store ...");
            Adapter.deploy(payara, distribution.adapter(), settings.jmsNames());
            transactions.requireStoreNamed(Adapter.storeName(payara));
            dataSources.addForRecovery();
            System.out.println("Recovering transactions ...");
            recover(payara, log);
            transactions.recovered(settings.storeUrl(), dataSources.identities());
            recovered = true;
            dataSources.addUnused(insurance);
            for (Application application : applications) {
                System.out.println("Deploying " + application.archive().getFileName() + " ...");
                payara.run("Cannot deploy " + application.archive(), "deploy", application.deployArguments());
            }
            contextRoots = payara.contextRoots();
        } catch (StartFailure | RuntimeException e) {
            failed = true;
            String cause = e instanceof StartFailure ? e.getMessage() : e.toString();
            throw new StartFailure(
                    stopping ? "Stopped while starting." : cause + "\nThe server's log is " + log.file(), e);
        }
        serving = true;
        System.clearProperty(STARTING);
        log.serving();
        announce(contextRoots, log);
    }

    private List<Path> libraries() {
        return Stream.concat(
                        Stream.of(distribution.microExtension(), distribution.h2Recovery()),
                        settings.drivers().stream())
                .toList();
    }

    /** The adapter and the applications read these through MicroProfile Config. */
    private void publishSettings(int plainPort, TransactionLog transactions) {
        System.setProperty(STARTING, "true");
        System.setProperty("waybill.port", Integer.toString(plainPort));
        System.setProperty("waybill.data", data.root().toString());
        if (!settings.address().isEmpty()) {
            System.setProperty(NodeFile.ADDRESS, settings.address());
        }
        System.setProperty("waybill.server.id", transactions.serverName());
        if (demo) {
            System.setProperty("waybill.demo", "true");
            System.setProperty(
                    "waybill.users", settings.users().isEmpty() ? DEMO_USERS : DEMO_USERS + "," + settings.users());
        }
        // An MDB that names no adapter gets Waybill.
        System.setProperty("com.sun.enterprise.connectors.inbound.ramid", Adapter.NAME);
        // Without this Payara stops waiting for a recovery after 30 s, and carries on as if it had finished.
        System.setProperty("fish.payara.jts.RecoveryResynchTimeout", "0");
    }

    private static Map<String, String> configuration(TransactionLog transactions) {
        return Map.of(
                CONFIG + "phone-home-runtime-configuration.enabled",
                "false",
                // The stock pool opens a port on every interface. DataSources takes jdbc/__default from it.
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
                // Payara holds each file of the log open until a keypoint, which it would take every 65,536
                // transactions.
                CONFIG + "transaction-service.keypoint-interval",
                "1024",
                // Otherwise each sweep of idle beans leaves more threads, which never end.
                CONFIG + "ejb-container.property.allow-core-thread-timeout",
                "true",
                // Holds recovery back until recover-transactions starts it.
                CONFIG + "transaction-service.property.recover-txn-delay",
                Integer.toString(Integer.MAX_VALUE));
    }

    /** Payara would serve /metrics and /openapi to anyone. */
    private static void closeOpenEndpoints(PayaraMicro payara) throws StartFailure {
        for (String service : List.of("metrics", "openapi")) {
            payara.run("Cannot switch off " + service, "set-" + service + "-configuration", List.of("--enabled=false"));
        }
    }

    private void recover(PayaraMicro payara, ServerLog log) throws StartFailure {
        String problem = "Recovery did not finish, so the transaction log is kept for the next start";
        log.watchRecovery();
        payara.run(problem, "recover-transactions", List.of("server"));
        List<String> warnings = log.recoveryWarnings();
        if (stopping || !warnings.isEmpty()) {
            throw new StartFailure(problem + ": " + (stopping ? "the server is stopping" : warnings.get(0)));
        }
    }

    @SuppressWarnings("SystemConsoleNull") // WaybillCommand chooses the console for which this test holds.
    private void announce(List<String> contextRoots, ServerLog log) throws IOException {
        String url = settings.listener().url();
        System.out.printf("%nWaybill is ready at %s/%n", url);
        settings.listener().remarks().forEach(remark -> System.out.println("  " + remark));
        System.out.printf("  Console: %s/waybill/%n", url);
        new SettingSources(System.getProperties(), System.getenv())
                .get("waybill.amqp.port")
                .ifPresent(port -> System.out.println("  AMQP 1.0: port " + port));
        contextRoots.stream()
                .filter(root -> !root.equals("/") && !root.equals("/waybill/"))
                .forEach(root -> System.out.printf("  Application: %s%s%n", url, root));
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

    private void stop(PayaraMicro payara, DataSources dataSources, TransactionLog transactions, ServerLog log) {
        stopping = true;
        if (serving) {
            System.out.println("Stopping ...");
        }
        try {
            payara.stop();
            if (recovered) {
                transactions.forgetDatabases(dataSources.settled());
            }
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
