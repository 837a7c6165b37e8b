package dev.waybill.benchmarks.mdb.deployed;

import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapterInternalException;
import java.io.File;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnectorFactory;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.ra.ActiveMQResourceAdapter;

/** Artemis's own adapter, which first starts a broker in the server's JVM. The broker has no socket, and syncs each commit. */
public final class ArtemisWithBroker extends ActiveMQResourceAdapter {
    private static final long serialVersionUID = 1L;

    private String folder = "";
    private String tuning = "";

    public void setFolder(String folder) {
        this.folder = folder;
    }

    /** {@code JOURNAL_TYPE:BUFFER_TIMEOUT_NANOS:CONSUMER_WINDOW_BYTES}. */
    public void setTuning(String tuning) {
        this.tuning = tuning;
    }

    @Override
    public void start(BootstrapContext server) throws ResourceAdapterInternalException {
        String[] parts = tuning.split(":", -1);
        try {
            new EmbeddedActiveMQ()
                    .setConfiguration(broker(JournalType.valueOf(parts[0]), Integer.parseInt(parts[1])))
                    .start();
        } catch (Exception e) {
            throw new ResourceAdapterInternalException(e);
        }
        setConnectorClassName(InVMConnectorFactory.class.getName());
        setConsumerWindowSize(Integer.valueOf(parts[2]));
        setCacheDestinations(true);
        setUseAutoRecovery(false); // It is for WildFly's transaction manager.
        super.start(server);
    }

    private Configuration broker(JournalType journal, int bufferTimeoutNanos) throws Exception {
        var config = new ConfigurationImpl();
        config.setBrokerInstance(new File(folder));
        config.addAcceptorConfiguration("in-vm", "vm://0");
        config.setSecurityEnabled(false);
        config.setJMXManagementEnabled(false);
        config.setMaxDiskUsage(-1);
        config.setJournalDatasync(true);
        config.setJournalSyncTransactional(true);
        config.setJournalSyncNonTransactional(true);
        config.setJournalType(journal);
        config.setJournalBufferTimeout_NIO(bufferTimeoutNanos);
        config.setJournalBufferTimeout_AIO(bufferTimeoutNanos);
        config.setJournalMinFiles(4);
        config.setGlobalMaxSize(Runtime.getRuntime().maxMemory() / 2); // No backlog here is paged.
        for (String queue : new String[] {Names.BACKLOG, Names.SENT}) {
            config.addQueueConfiguration(QueueConfiguration.of(queue).setRoutingType(RoutingType.ANYCAST));
        }
        return config;
    }
}
