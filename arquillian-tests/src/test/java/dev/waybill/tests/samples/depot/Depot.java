package dev.waybill.tests.samples.depot;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Lease;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.Options;
import dev.waybill.api.Receipts;
import dev.waybill.api.Selectors;
import dev.waybill.api.Waybill;
import dev.waybill.api.format.BodyFormatter;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** A user's application that leans on the adapter's whole contract. Each path does one thing, and says how it went. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/small", maxPoolSize = 2, minPoolSize = 0)
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/billing",
        interfaceName = "jakarta.jms.TopicConnectionFactory",
        clientId = "billing")
@JMSConnectionFactoryDefinition(name = "java:app/jms/queues", interfaceName = "jakarta.jms.QueueConnectionFactory")
@JMSConnectionFactoryDefinition(name = "java:app/jms/stranger", user = "nobody", password = "not a password")
@SuppressWarnings({"serial", "BanJNDI"})
@WebServlet("/*")
public class Depot extends HttpServlet {
    public record Parcel(String label, int grams) {}

    @Inject
    JMSContext jms;

    @Inject
    @JMSConnectionFactory("java:app/jms/small")
    JMSContext small;

    @Resource
    UserTransaction transaction;

    @EJB
    Clerk clerk;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String text = request.getParameter("text");
        Object answer = "done";
        try {
            switch (request.getPathInfo()) {
                case "/reports" -> answer = String.join("\n", Reports.SEEN);
                case "/send" -> jms.createProducer().send(jms.createQueue(request.getParameter("to")), text);
                case "/report" -> small.createProducer().send(small.createQueue(Reports.QUEUE), text);
                case "/publish" ->
                    jms.createProducer()
                            .setProperty("change", Integer.parseInt(text))
                            .send(jms.createTopic("prices"), "price " + text);
                case "/ask" -> answer = ask(text);
                case "/typed" ->
                    answer = List.of(
                            sendAndReceive(BodyFormatter.json(Parcel.class), text),
                            sendAndReceive(BodyFormatter.xml(Parcel.class), text));
                case "/claim" -> answer = claim(text);
                case "/together" -> sendTogether(text);
                case "/overrun" -> overrun(text);
                case "/receive" -> answer = receiveTwice();
                case "/count-down" -> clerk.countDown(Integer.parseInt(text));
                case "/unsubscribe" -> unsubscribe(text);
                case "/forbidden" -> tryForbidden(text);
                default -> throw new IllegalArgumentException(request.getPathInfo());
            }
        } catch (Exception e) {
            answer = e;
        }
        response.getWriter().print(answer);
    }

    private String ask(String text) {
        TemporaryQueue replies = jms.createTemporaryQueue();
        jms.createProducer().setJMSReplyTo(replies).send(jms.createQueue("container"), text);
        try (JMSConsumer consumer = jms.createConsumer(replies)) {
            return consumer.receiveBody(String.class);
        }
    }

    /** Sends twice under one key, waits for a receipt, and gives that with the dead letter's story. */
    private List<Object> claim(String text) throws Exception {
        Waybill waybill = Waybill.of(InitialContext.doLookup("java:app/jms/small"));
        try (LeaseConsumer receipts = waybill.consume("claims.admin", null)) {
            var coming = receipts.receiveAsync(Duration.ofMinutes(1)).toCompletableFuture();
            JMSProducer producer = jms.createProducer()
                    .setProperty(Options.DUPLICATE_KEY, text)
                    .setProperty(Options.ADMINISTRATION_QUEUE, "claims.admin")
                    .setProperty(Options.RECEIPTS, "received, not-received");
            for (int time = 0; time < 2; time++) {
                producer.send(jms.createQueue(".\\private$\\claims"), text);
            }
            Lease receipt = coming.get().orElseThrow();
            receipt.acknowledge();
            Message dead = waybill.peek(
                            ".\\Deadletter$", Selectors.byId(receipt.message().getJMSCorrelationID()), Duration.ZERO)
                    .orElseThrow();
            return List.of(
                    Receipts.kindOf(receipt.message()),
                    dead.getStringProperty(DeadLetters.DETAIL),
                    dead.getStringProperty(DeadLetters.FAILURES));
        }
    }

    private Parcel sendAndReceive(BodyFormatter<Parcel> formatter, String label) {
        Queue parcels = jms.createQueue("parcels");
        jms.createProducer().send(parcels, formatter.write(jms, new Parcel(label, 250)));
        try (JMSConsumer consumer = jms.createConsumer(parcels)) {
            return formatter.read(consumer.receive());
        }
    }

    /** Three factories in one transaction, which is suspended in the middle. */
    private void sendTogether(String outcome) throws Exception {
        QueueConnectionFactory queues = InitialContext.doLookup("java:app/jms/queues");
        transaction.begin();
        Queue reports = jms.createQueue(Reports.QUEUE);
        jms.createProducer().send(reports, outcome + " 1");
        small.createProducer().send(reports, outcome + " 2");
        clerk.reportApart(outcome + " apart");
        try (QueueConnection connection = queues.createQueueConnection()) {
            QueueSession session = connection.createQueueSession(true, 0);
            session.createSender(reports).send(session.createTextMessage(outcome + " 3"));
        }
        small.createProducer().send(reports, outcome + " 4");
        if (outcome.equals("commit")) {
            transaction.commit();
        } else {
            transaction.rollback();
        }
    }

    private void overrun(String text) throws Exception {
        transaction.setTransactionTimeout(1);
        transaction.begin();
        transaction.setTransactionTimeout(0);
        try {
            small.createProducer().send(small.createQueue(Reports.QUEUE), text);
            while (transaction.getStatus() == Status.STATUS_ACTIVE) {
                Thread.sleep(50);
            }
        } finally {
            transaction.commit();
        }
    }

    private List<Object> receiveTwice() throws Exception {
        Queue shelf = jms.createQueue("shelf");
        jms.createProducer().send(shelf, "parcel");
        transaction.begin();
        int first = jms.createConsumer(shelf).receive().getIntProperty("JMSXDeliveryCount");
        transaction.rollback();
        transaction.begin();
        int second = jms.createConsumer(shelf).receive().getIntProperty("JMSXDeliveryCount");
        transaction.commit();
        return List.of(first, second, jms.createBrowser(shelf).getEnumeration().hasMoreElements());
    }

    private void unsubscribe(String name) throws Exception {
        TopicConnectionFactory billing = InitialContext.doLookup("java:app/jms/billing");
        try (TopicConnection connection = billing.createTopicConnection()) {
            connection.createTopicSession(false, Session.AUTO_ACKNOWLEDGE).unsubscribe(name);
        }
    }

    private void tryForbidden(String what) throws NamingException {
        ConnectionFactory factory =
                InitialContext.doLookup(what.equals("stranger") ? "java:app/jms/stranger" : "java:app/jms/small");
        try (JMSContext context = factory.createContext()) {
            if (what.equals("session")) {
                context.createContext(JMSContext.AUTO_ACKNOWLEDGE).close();
            } else if (what.equals("listener")) {
                context.createConsumer(context.createQueue("shelf")).setMessageListener(message -> {});
            }
        }
    }
}
