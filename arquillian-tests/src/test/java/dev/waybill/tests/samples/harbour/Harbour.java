package dev.waybill.tests.samples.harbour;

import dev.waybill.api.Waybill;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.util.ArrayList;
import java.util.List;

/** A user's application on WildFly, whose transactions can be stopped in the middle of a two-phase commit. */
@JMSConnectionFactoryDefinition(name = "java:app/jms/harbour")
@JMSDestinationDefinition(
        name = "java:app/jms/arrivals",
        interfaceName = "jakarta.jms.Queue",
        className = "dev.waybill.jms.WaybillQueue",
        properties = "name=arrivals")
@SuppressWarnings("serial")
@WebServlet("/*")
public class Harbour extends HttpServlet {
    static final String LANDED = "landed";

    @Inject
    @JMSConnectionFactory("java:app/jms/harbour")
    JMSContext jms;

    @Resource
    ConnectionFactory defaultFactory;

    @Resource(lookup = "java:app/jms/arrivals")
    Queue arrivals;

    @Resource
    UserTransaction transaction;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        String text = request.getParameter("text");
        Object answer = "done";
        try {
            switch (request.getPathInfo()) {
                case "/inbound" -> jms.createProducer().send(arrivals, text);
                case "/outbound" -> land(text);
                case "/depth" -> answer = Waybill.of(defaultFactory).depth(text);
                case "/landed" -> answer = landed();
                default -> throw new IllegalArgumentException(request.getPathInfo());
            }
            response.getWriter().print(answer);
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private void land(String text) throws Exception {
        transaction.begin();
        jms.createProducer().send(jms.createQueue(LANDED), text);
        Stall.enlistAsTold(text);
        transaction.commit();
    }

    private List<String> landed() throws Exception {
        List<String> texts = new ArrayList<>();
        var messages = jms.createBrowser(jms.createQueue(LANDED)).getEnumeration();
        while (messages.hasMoreElements()) {
            texts.add(((Message) messages.nextElement()).getBody(String.class));
        }
        return texts.stream().sorted().toList();
    }
}
