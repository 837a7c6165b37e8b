package dev.waybill.jms.classic;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.message.JmsMessages;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Looks through a queue without consuming. */
final class JmsBrowser implements QueueBrowser {
    private final JmsSession session;
    private final Address queue;
    private final Selector selector;
    private volatile boolean closed;

    JmsBrowser(JmsSession session, Address queue, Selector selector) {
        this.selector = selector;
        this.session = session;
        this.queue = queue;
    }

    @Override
    public Queue getQueue() throws JMSException {
        requireOpen();
        return (Queue) Destinations.fromAddress(queue);
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        requireOpen();
        return selector.isAll() ? null : selector.toString();
    }

    @Override
    public Enumeration<Message> getEnumeration() throws JMSException {
        requireOpen();
        return new Messages(Calls.get(
                () -> session.connection.engine.browse(session.connection.principal, queue.name(), selector, true)));
    }

    @Override
    public void close() {
        closed = true;
    }

    private void requireOpen() throws JMSException {
        session.requireOpen();
        if (closed) {
            throw Calls.closed("browser");
        }
    }

    @SuppressWarnings("JdkObsolete") // JMS asks for an Enumeration.
    private final class Messages implements Enumeration<Message> {
        private final Browser browser;
        private Browser.@Nullable Seen next;

        Messages(Browser browser) {
            this.browser = browser;
        }

        @Override
        public boolean hasMoreElements() {
            return peek() != null;
        }

        @Override
        public Message nextElement() {
            Browser.Seen seen = peek();
            if (seen == null) {
                throw new NoSuchElementException();
            }
            next = null;
            return JmsMessages.browsed(seen);
        }

        private Browser.@Nullable Seen peek() {
            try {
                if (next == null && !closed) {
                    next = browser.next();
                }
                return next;
            } catch (WaybillException e) {
                throw JmsErrors.toRuntime(JmsErrors.toJms(e));
            }
        }
    }
}
