package dev.waybill.benchmarks.mdb.deployed;

import dev.waybill.benchmarks.Ledger;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;

/** Queues a backlog, has the MDB drain it, and checks what that sent. It answers with the drain's nanoseconds. */
@WebServlet("/trial")
@SuppressWarnings("serial") // The container never serializes a servlet.
public class TrialServlet extends HttpServlet {
    private static final int SENDS_PER_COMMIT = 500;
    private static final long PATIENCE_MILLIS = 30_000;
    private static final long QUIET_MILLIS = 200;

    private final Ledger sent = new Ledger();

    @Resource(lookup = Names.FACTORY)
    private ConnectionFactory factory;

    @Resource
    private UserTransaction transaction;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int messages = Integer.parseInt(request.getParameter("messages"));
        try {
            Drain drain = Drain.expect(messages);
            fill(messages);
            long nanos = drain.time();
            takeSent(Boolean.parseBoolean(request.getParameter("sends")) ? messages : 0);
            drain.requireNoFailure();
            response.getWriter().print(nanos);
        } catch (Exception e) {
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            e.printStackTrace(response.getWriter());
        }
    }

    private void fill(int messages) throws Exception {
        for (int left = messages; left > 0; left -= SENDS_PER_COMMIT) {
            transaction.begin();
            try (JMSContext jms = factory.createContext()) {
                Queue backlog = jms.createQueue(Names.BACKLOG);
                JMSProducer producer = jms.createProducer();
                for (int i = 0; i < Math.min(left, SENDS_PER_COMMIT); i++) {
                    producer.send(backlog, Drain.CONSUMED.newMessage());
                }
            }
            transaction.commit();
        }
    }

    private void takeSent(int expected) {
        for (int i = 0; i < expected; i++) {
            sent.newMessage(); // The MDB sends each body on, so this ledger gets the same numbers.
        }
        try (JMSContext jms = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE);
                JMSConsumer consumer = jms.createConsumer(jms.createQueue(Names.SENT))) {
            for (int i = 0; i < expected; i++) {
                byte[] body = consumer.receiveBody(byte[].class, PATIENCE_MILLIS);
                if (body == null) {
                    throw new IllegalStateException(sent.outstanding() + " of the MDB's sends are missing");
                }
                sent.onReceived(body);
            }
            if (consumer.receive(QUIET_MILLIS) != null) {
                throw new IllegalStateException("The MDB sent more messages than it consumed");
            }
        }
    }
}
