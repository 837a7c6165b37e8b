package dev.waybill.tests.samples.shop;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.util.logging.Logger;
import javax.naming.InitialContext;

/** The front of an application that was written for another server's built-in broker, and never names Waybill. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/annotated")
@JMSConnectionFactoryDefinition(name = "java:app/jms/openmq", resourceAdapter = "jmsra")
@JMSConnectionFactoryDefinition(name = "java:app/jms/untransacted", transactional = false)
@JMSDestinationDefinition(name = "java:app/jms/orders", interfaceName = "jakarta.jms.Queue", destinationName = "orders")
@JMSDestinationDefinition(
        name = "java:global/jms/nameless",
        interfaceName = "jakarta.jms.Queue",
        className = "com.sun.messaging.Queue")
@SuppressWarnings({"serial", "BanJNDI"})
@WebServlet("/*")
public class Shop extends HttpServlet {
    @Inject
    JMSContext bare;

    @Inject
    @JMSConnectionFactory("java:app/jms/annotated")
    JMSContext annotated;

    @Resource
    ConnectionFactory factory;

    @Resource(lookup = "java:comp/DefaultJMSConnectionFactory")
    ConnectionFactory lookedUp;

    @Resource(mappedName = "jms/ShopFactory")
    ConnectionFactory administered;

    @Resource(lookup = "java:app/jms/orders")
    Queue orders;

    @Resource
    UserTransaction transaction;

    @PersistenceContext
    EntityManager database;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            Object answer =
                    switch (request.getPathInfo()) {
                        case "/send" -> sendTwice(request.getParameter("through"));
                        case "/fail" -> fail();
                        case "/lookup" -> describe(InitialContext.doLookup(request.getParameter("name")));
                        case "/receipts" ->
                            database.createQuery("SELECT r.text FROM Receipt r").getResultList();
                        default -> throw new IllegalArgumentException(request.getPathInfo());
                    };
            response.getWriter().print(answer);
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private static String fail() {
        Logger.getLogger(Shop.class.getName()).info("about to fail");
        return "".substring(1);
    }

    private String sendTwice(String through) throws Exception {
        transaction.begin();
        send(through, through + " rolled back");
        transaction.rollback();
        transaction.begin();
        send(through, through + " committed");
        transaction.commit();
        return "sent";
    }

    private void send(String through, String text) throws Exception {
        switch (through) {
            case "JMSContext" -> bare.createProducer().send(orders, text);
            case "JMSConnectionFactory" -> annotated.createProducer().send(orders, text);
            case "Resource" -> send(factory, text);
            case "lookup" -> send(lookedUp, text);
            case "mappedName" -> send(administered, text);
            default -> send(InitialContext.<ConnectionFactory>doLookup(through), text);
        }
    }

    private void send(ConnectionFactory through, String text) throws JMSException {
        try (Connection connection = through.createConnection()) {
            Session session = connection.createSession();
            session.createProducer(orders).send(session.createTextMessage(text));
        }
    }

    private static String describe(Destination destination) {
        return destination.getClass().getSimpleName() + " " + destination;
    }
}
