package dev.waybill.tests.samples.callers;

import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Sends as whoever calls it, and answers with the sender that the engine stamped. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/asCaller", properties = "identity=caller")
@SuppressWarnings("serial")
@WebServlet("/*")
public class Counter extends HttpServlet {
    @Inject
    @JMSConnectionFactory("java:app/jms/asCaller")
    JMSContext asCaller;

    @Resource
    ConnectionFactory asApplication;

    @EJB
    NightShift nightShift;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (JMSContext jms = asApplication.createContext();
                JMSConsumer till = jms.createConsumer(jms.createQueue("till"))) {
            if (request.getPathInfo().equals("/night")) {
                nightShift.send();
            } else {
                asCaller.createProducer().send(jms.createQueue("till"), "sale");
            }
            response.getWriter().print(till.receive().getStringProperty("JMSXUserID"));
        } catch (JMSException | RuntimeException e) {
            response.getWriter().print(e);
        }
    }
}
