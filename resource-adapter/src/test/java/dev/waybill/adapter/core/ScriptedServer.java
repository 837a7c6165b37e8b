package dev.waybill.adapter.core;

import dev.waybill.engine.TestXid;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** The container's half of the contract, with faults on demand that a real server cannot be made to show. */
final class ScriptedServer {
    final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** Each named step fails once. */
    final Set<String> faults = ConcurrentHashMap.newKeySet();

    /** While it is true, no endpoint is made, and each request for one is counted. */
    volatile boolean starting;

    final AtomicInteger refusals = new AtomicInteger();

    /** What the next bean's factory calls itself. */
    String beanId = "";

    private final Set<Thread> rollbackOnly = ConcurrentHashMap.newKeySet();
    private final AtomicInteger xids = new AtomicInteger();

    BootstrapContext context() {
        WorkManager work = stub(WorkManager.class, (method, arguments) -> {
            var thread = new Thread((Work) arguments[0]);
            threads.add(thread);
            thread.start();
            return 0L;
        });
        var registry = stub(
                TransactionSynchronizationRegistry.class,
                (method, arguments) -> rollbackOnly.add(Thread.currentThread()));
        return stub(BootstrapContext.class, (method, arguments) -> method.equals("getWorkManager") ? work : registry);
    }

    MessageEndpointFactory bean(Class<?> declaration, boolean transacted, MessageListener listener) {
        return stub(MessageEndpointFactory.class, (method, arguments) -> {
            if (method.equals("getEndpointClass")) {
                return declaration;
            }
            if (method.equals("isDeliveryTransacted")) {
                return transacted;
            }
            if (starting) {
                refusals.incrementAndGet();
                throw new UnavailableException("the application is starting");
            }
            failIfAsked("createEndpoint");
            return new Bean(transacted ? (XAResource) arguments[0] : null, listener);
        });
    }

    private void failIfAsked(String step) throws ResourceException {
        if (faults.remove(step)) {
            throw new UnavailableException(step + " failed");
        }
    }

    private interface Answer {
        Object to(String method, Object[] arguments) throws ResourceException;
    }

    private <T> T stub(Class<T> type, Answer answer) {
        String name = beanId;
        Object identity = new Object() {
            @Override
            public String toString() {
                return name;
            }
        };
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                        ? method.invoke(identity, arguments)
                        : answer.to(method.getName(), arguments)));
    }

    private final class Bean implements MessageEndpoint, MessageListener {
        private final XAResource resource;
        private final MessageListener listener;
        private Xid xid;

        Bean(XAResource resource, MessageListener listener) {
            this.resource = resource;
            this.listener = listener;
        }

        @Override
        public void beforeDelivery(Method method) throws ResourceException {
            failIfAsked("beforeDelivery");
            xid = resource == null || faults.remove("enlist") ? null : new TestXid(xids.incrementAndGet());
            try {
                if (xid != null) {
                    resource.start(xid, XAResource.TMNOFLAGS);
                }
            } catch (XAException e) {
                throw new ResourceException(e);
            }
        }

        @Override
        public void onMessage(Message message) {
            try {
                listener.onMessage(message);
            } catch (RuntimeException e) {
                rollbackOnly.add(Thread.currentThread());
                throw new IllegalStateException("from the container", e);
            }
        }

        @Override
        public void afterDelivery() throws ResourceException {
            boolean rollback = rollbackOnly.remove(Thread.currentThread());
            failIfAsked("afterDelivery");
            if (xid == null) {
                return;
            }
            try {
                resource.end(xid, XAResource.TMSUCCESS);
                if (rollback) {
                    resource.rollback(xid);
                } else {
                    resource.prepare(xid);
                    failIfAsked("commit");
                    resource.commit(xid, false);
                }
            } catch (XAException e) {
                throw new ResourceException(e);
            }
        }

        @Override
        public void release() {
            if (faults.remove("release")) {
                throw new IllegalStateException("release failed");
            }
        }
    }
}
