package dev.waybill.tests.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.rocksdb.RocksDB;

/** A user's MDB that hashes each message with its own Bouncy Castle, and keeps the hash in its own RocksDB. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "in"))
public class Archivist implements MessageListener {
    @Inject
    JMSContext jms;

    @Override
    public void onMessage(Message message) {
        try {
            byte[] key = message.getBody(String.class).getBytes(UTF_8);
            String folder = message.getStringProperty("folder");
            BouncyCastleProvider provider = new BouncyCastleProvider();
            RocksDB.loadLibrary();
            try (RocksDB archive = RocksDB.open(folder)) {
                archive.put(
                        key, MessageDigest.getInstance("RIPEMD160", provider).digest(key));
                archive.compactRange();
            }
            try (RocksDB archive = RocksDB.open(folder)) {
                // The native library itself reports this version.
                String answer = "RocksDB %s, Bouncy Castle %s, %s"
                        .formatted(
                                RocksDB.rocksdbVersion(),
                                provider.getInfo(),
                                HexFormat.of().formatHex(archive.get(key)));
                jms.createProducer().send(jms.createQueue("out"), answer);
            }
            System.out.println("archived");
        } catch (Exception e) {
            throw new EJBException(e);
        }
    }
}
