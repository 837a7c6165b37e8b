package dev.waybill.domain.setup;

import static dev.waybill.domain.setup.DomainXml.CONFIG;
import static dev.waybill.domain.setup.DomainXml.SERVER;
import static dev.waybill.domain.setup.DomainXml.TRANSACTIONS;
import static dev.waybill.domain.setup.DomainXml.application;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.domain.DeployedAdapter;
import dev.waybill.domain.HostName;
import dev.waybill.domain.Layout;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/**
 * What the set-up changes in {@code domain.xml}, and how that is undone. The earlier values are properties of the lifecycle
 * module, so they are saved in the same step as the changes.
 */
final class Configuration {
    private static final String FORMAT = "1";
    private static final String MODULE_NAME = "waybill-domain";
    private static final String MODULE = application(MODULE_NAME);
    private static final String ADAPTER = "waybill";
    private static final String DATA = "waybill.data";
    private static final String SERVER_NAME = "xa-servername";
    private static final String DELAY = "recover-txn-delay";
    private static final String UNSET = "(unset)";
    private static final String STOCK_LOG_FOLDER = "${com.sun.aas.instanceRoot}/logs";

    // A negative time retries a decided commit for as long as its resource asks for that.
    private static final List<Attribute> TRANSACTION_SERVICE =
            List.of(new Attribute("automatic-recovery", "true"), new Attribute("retry-timeout-in-seconds", "-60"));

    private static final String WORK_POOL = CONFIG + "/thread-pools/thread-pool[@name='thread-pool-1']";
    private static final String MIN_THREADS = "min-thread-pool-size";
    private static final int MOST_IDLE_THREADS = 200;

    private final Layout layout;
    private final DomainXml xml;
    private final List<String> changes = new ArrayList<>();

    Configuration(Layout layout, DomainXml xml) {
        this.layout = layout;
        this.xml = xml;
        if (isSetUp() && !xml.property(MODULE, "format").equals(Optional.of(FORMAT))) {
            throw new Refusal("the application " + MODULE_NAME + " was made by a newer Waybill, or by someone else.");
        }
    }

    boolean isSetUp() {
        return xml.find(MODULE).isPresent();
    }

    /** What has changed so far, in words. */
    List<String> changes() {
        return changes;
    }

    /** An option that is null stays as an earlier set-up left it. */
    void setUp(@Nullable Boolean embedded, @Nullable Boolean defaultJms, @Nullable Path data) {
        requireFileLog();
        List<DeployedAdapter> deployed = xml.adapters();
        addModule();
        for (Attribute wanted : TRANSACTION_SERVICE) {
            Element service = xml.child(CONFIG, "transaction-service");
            String earlier = valueOf(service, wanted.name);
            if (!earlier.equals(wanted.value)) {
                xml.setProperty(MODULE, "earlier-" + wanted.name, earlier);
                set(service, wanted.name, wanted.value);
            }
        }
        pinServerName();
        removeFirstReleasesDelay();
        xml.find(WORK_POOL).ifPresent(this::startThreadsAtOnce);
        chooseData(data, !deployed.isEmpty());
        boolean inAnEar = deployed.stream().anyMatch(DeployedAdapter::isEmbedded);
        if (inAnEar && Boolean.FALSE.equals(embedded)) {
            throw new Refusal("an EAR holds the adapter already, and only one can open the store. Undeploy it first.");
        }
        if (option(Layout.EMBEDDED, inAnEar ? Boolean.TRUE : embedded)) {
            removeOwnAdapter();
        } else if (deployed.isEmpty()) {
            addAdapter();
        }
        option(Layout.DEFAULT_JMS, defaultJms);
    }

    void undo() {
        removeOwnAdapter();
        for (Attribute ours : TRANSACTION_SERVICE) {
            Element service = xml.child(CONFIG, "transaction-service");
            xml.property(MODULE, "earlier-" + ours.name)
                    .filter(earlier -> valueOf(service, ours.name).equals(ours.value))
                    .ifPresent(earlier -> set(service, ours.name, earlier));
        }
        xml.property(MODULE, "pinned-" + SERVER_NAME)
                .filter(pinned -> xml.property(TRANSACTIONS, SERVER_NAME).equals(Optional.of(pinned)))
                .ifPresent(pinned -> removeTransactionProperty(SERVER_NAME));
        xml.find(WORK_POOL)
                .filter(pool ->
                        xml.property(MODULE, "set-" + MIN_THREADS).equals(Optional.of(valueOf(pool, MIN_THREADS))))
                .ifPresent(pool -> set(
                        pool,
                        MIN_THREADS,
                        xml.property(MODULE, "earlier-" + MIN_THREADS).orElse(UNSET)));
        // An adapter that stays would open an empty store without it.
        if (xml.property(MODULE, "earlier-data").isPresent() && xml.adapters().isEmpty()) {
            xml.systemProperty(DATA)
                    .ifPresent(folder ->
                            changes.add("Remove the system property " + DATA + "; the store stays in " + folder));
            xml.remove(SERVER + "/system-property[@name='" + DATA + "']");
        }
        xml.removeApplication(MODULE_NAME);
        changes.add("Remove the lifecycle module " + MODULE_NAME);
    }

    Optional<Path> dataFolder() {
        return xml.systemProperty(DATA)
                .map(folder -> layout.domain().resolve("config").resolve(folder).normalize());
    }

    /** The resources that an administrator made on the built-in broker, if the defaults no longer go there. */
    List<String> leftOnBuiltInBroker() {
        if (!xml.property(MODULE, Layout.DEFAULT_JMS).equals(Optional.of("true"))) {
            return List.of();
        }
        return resourcesOf("jmsra").stream()
                .filter(name -> !name.startsWith("jms/__"))
                .toList();
    }

    private void requireFileLog() {
        boolean inDatabase = xml.property(TRANSACTIONS, "db-logging-resource").isPresent();
        if (inDatabase
                || xml.property(TRANSACTIONS, "disable-distributed-transaction-logging")
                        .equals(Optional.of("true"))) {
            throw new Refusal("Waybill recovers from a transaction log in files, and this domain has "
                    + (inDatabase ? "db-logging-resource" : "disable-distributed-transaction-logging") + " set.");
        }
    }

    private void addModule() {
        if (!isSetUp()) {
            xml.addApplication(MODULE_NAME);
            xml.setProperty(MODULE, "isLifecycle", "true");
            xml.setProperty(MODULE, "is-failure-fatal", "true");
            xml.setProperty(MODULE, "class-name", "dev.waybill.domain.boot.DomainModule");
            xml.setProperty(
                    MODULE,
                    "classpath",
                    layout.jars().stream()
                            .map(jar -> "${com.sun.aas.instanceRoot}/" + relative(jar))
                            .collect(joining(File.pathSeparator)));
            xml.setProperty(MODULE, "format", FORMAT);
            changes.add("Add the lifecycle module " + MODULE_NAME + ", which recovers transactions at each start");
        }
        String reference = SERVER + "/application-ref[@ref='" + MODULE_NAME + "']";
        for (Element disabled : xml.all("(" + MODULE + "|" + reference + ")[@enabled='false']")) {
            disabled.removeAttribute("enabled");
            changes.add("Enable the lifecycle module " + MODULE_NAME);
        }
    }

    /**
     * Payara marks branches with the host's name by default. The same name keeps the marks, and outlasts a renaming. A domain with
     * no marks to keep gets a name that no other on the host has.
     */
    private void pinServerName() {
        if (xml.property(TRANSACTIONS, SERVER_NAME).orElse("").isBlank()) {
            String host = HostName.asPayaraSeesIt();
            String name = mayHaveLogged()
                    ? host
                    : UUID.nameUUIDFromBytes((host + layout.domain()).getBytes(UTF_8))
                            .toString()
                            .replace("-", "");
            xml.setProperty(TRANSACTIONS, SERVER_NAME, name);
            xml.setProperty(MODULE, "pinned-" + SERVER_NAME, name);
            changes.add("Add the property transaction-service.%s=%s".formatted(SERVER_NAME, name));
        }
    }

    /** Only the server can resolve a folder other than the stock one. */
    private boolean mayHaveLogged() {
        return !valueOf(xml.child(CONFIG, "transaction-service"), "tx-log-dir").equals(STOCK_LOG_FOLDER)
                || Files.exists(layout.domain().resolve("logs/server/tx/control"));
    }

    /** Version 0.1.0 held recovery back for ever in the domains that it made. Left after an undo, that still would. */
    private void removeFirstReleasesDelay() {
        if (Files.exists(layout.domain().resolve("config/asadmin-port"))
                && xml.property(TRANSACTIONS, DELAY).equals(Optional.of("2147483647"))) {
            removeTransactionProperty(DELAY);
        }
    }

    /** A thread that the pool starts later keeps the class loader of the deployment that asked for it. */
    private void startThreadsAtOnce(Element pool) {
        // Payara's defaults.
        String min = valueOf(pool, MIN_THREADS).replace(UNSET, "2");
        String max = valueOf(pool, "max-thread-pool-size").replace(UNSET, "5");
        if (!min.matches("\\d{1,9}") || !max.matches("\\d{1,9}")) {
            return; // A variable, whose value only the server knows.
        }
        int wanted = Math.min(Integer.parseInt(max), MOST_IDLE_THREADS);
        if (Integer.parseInt(min) < wanted) {
            xml.setProperty(MODULE, "earlier-" + MIN_THREADS, valueOf(pool, MIN_THREADS));
            xml.setProperty(MODULE, "set-" + MIN_THREADS, Integer.toString(wanted));
            set(pool, MIN_THREADS, Integer.toString(wanted));
        }
    }

    private void removeTransactionProperty(String name) {
        xml.remove(TRANSACTIONS + "/property[@name='" + name + "']");
        changes.add("Remove the property transaction-service." + name);
    }

    private void chooseData(@Nullable Path wanted, boolean adapterDeployed) {
        // Where an adapter with no setting keeps its store, since a server runs in its config folder.
        Path unset = layout.domain().resolve("config/data");
        Optional<Path> inUse =
                dataFolder().or(() -> Optional.of(unset).filter(folder -> Files.exists(folder.resolve("store"))));
        if (wanted != null && inUse.isPresent() && !inUse.get().equals(wanted)) {
            throw new Refusal(
                    "this domain keeps its store in %s, not in %s. To move it, stop the domain, move the folder and change the system property %s."
                            .formatted(inUse.get(), wanted, DATA));
        }
        if (inUse.isEmpty() && (wanted != null || !adapterDeployed)) {
            String folder = wanted == null ? "${com.sun.aas.instanceRoot}/data" : wanted.toString();
            xml.add(xml.find(SERVER).orElseThrow(), "system-property", "name", DATA, "value", folder);
            xml.setProperty(MODULE, "earlier-data", UNSET);
            changes.add("Add the system property " + DATA + "="
                    + xml.systemProperty(DATA).orElseThrow());
        }
    }

    private boolean option(String name, @Nullable Boolean wanted) {
        boolean earlier = Boolean.parseBoolean(xml.property(MODULE, name).orElse("false"));
        if (wanted == null || wanted == earlier) {
            return earlier;
        }
        xml.setProperty(MODULE, name, wanted.toString());
        changes.add("Change the module's option %s from %s to %s".formatted(name, earlier, wanted));
        return wanted;
    }

    private void addAdapter() {
        if (xml.find(application(ADAPTER)).isPresent()) {
            throw new Refusal("the name " + ADAPTER + " belongs to an application that holds no Waybill adapter.");
        }
        Element adapter = xml.addApplication(ADAPTER);
        adapter.setAttribute("location", adapterLocation());
        adapter.setAttribute("directory-deployed", "true");
        adapter.setAttribute("deployment-order", "1");
        xml.setProperty(application(ADAPTER), "archiveType", "rar");
        xml.setProperty(application(ADAPTER), "defaultAppName", ADAPTER);
        xml.add(xml.add(adapter, "module", "name", ADAPTER), "engine", "sniffer", "connector");
        changes.add("Deploy " + layout.adapter() + " as the adapter " + ADAPTER);
    }

    private void removeOwnAdapter() {
        if (xml.find(application(ADAPTER) + "[@location='" + adapterLocation() + "']")
                .isPresent()) {
            List<String> users = resourcesOf(ADAPTER);
            if (!users.isEmpty()) {
                throw new Refusal("these resources and pools still use the adapter. Delete them first: " + users);
            }
            xml.removeApplication(ADAPTER);
            changes.add("Undeploy the adapter " + ADAPTER);
        }
    }

    private List<String> resourcesOf(String adapter) {
        String path = "/domain/resources/*[@resource-adapter-name='%1$s' or @res-adapter='%1$s']".formatted(adapter);
        return xml.all(path).stream()
                .map(resource -> resource.getAttribute(resource.hasAttribute("jndi-name") ? "jndi-name" : "name"))
                .toList();
    }

    private void set(Element element, String name, String value) {
        String owner = element.hasAttribute("name") ? element.getAttribute("name") : element.getTagName();
        changes.add("Change %s.%s from %s to %s".formatted(owner, name, valueOf(element, name), value));
        if (value.equals(UNSET)) {
            element.removeAttribute(name);
        } else {
            element.setAttribute(name, value);
        }
    }

    private String adapterLocation() {
        return "${com.sun.aas.instanceRootURI}/" + relative(layout.adapter()) + "/";
    }

    private String relative(Path file) {
        return layout.domain().relativize(file).toString();
    }

    private static String valueOf(Element element, String attribute) {
        return element.hasAttribute(attribute) ? element.getAttribute(attribute) : UNSET;
    }

    private record Attribute(String name, String value) {}
}
