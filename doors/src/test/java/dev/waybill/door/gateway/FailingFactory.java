package dev.waybill.door.gateway;

import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Artemis's factory, whose connection is lost at one step of a commit. It goes into a jar, as any provider's class must. */
@SuppressWarnings({"serial", "try"})
public class FailingFactory extends ActiveMQConnectionFactory {
    /** A system property, since the test cannot see the gateway's copy of this class. Such as "after prepare". */
    static final String STEP = "test.gateway.step";

    public FailingFactory() {}

    static Path jarIn(Path folder) throws IOException {
        Path jar = folder.resolve("failing.jar");
        String name = FailingFactory.class.getName().replace('.', '/') + ".class";
        try (var out = new ZipOutputStream(Files.newOutputStream(jar));
                InputStream in = FailingFactory.class.getResourceAsStream("/" + name)) {
            out.putNextEntry(new ZipEntry(name));
            in.transferTo(out);
        }
        return jar;
    }

    @Override
    public XAConnection createXAConnection() throws JMSException {
        return (XAConnection) watched(XAConnection.class, super.createXAConnection(), new AtomicBoolean());
    }

    private static Object watched(Class<?> type, Object target, AtomicBoolean lost) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            boolean counts = type == XAResource.class
                    && !(arguments != null && Arrays.asList(arguments).contains(true));
            failIf(counts, "before " + method.getName(), lost);
            Object result;
            try {
                result = method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            failIf(counts, "after " + method.getName(), lost);
            Class<?> returned = method.getReturnType();
            return returned == XASession.class || returned == XAResource.class
                    ? watched(returned, result, lost)
                    : result;
        });
    }

    private static void failIf(boolean counts, String step, AtomicBoolean lost) throws XAException {
        if (counts && (lost.get() || System.getProperties().remove(STEP, step))) {
            lost.set(true);
            throw new XAException(XAException.XAER_RMFAIL);
        }
    }
}
