package dev.waybill.tests.samples.domain;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Queue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * A JMS application that names no adapter anywhere. A POST sends an order through {@link Packer} and {@link Shipper} to the queue "shipped", and a
 * GET takes what is there.
 */
@WebServlet("/orders")
@JMSConnectionFactoryDefinition(name = "java:app/jms/shop")
@JMSDestinationDefinition(name = "java:app/jms/orders", interfaceName = "jakarta.jms.Queue", destinationName = "orders")
@JMSDestinationDefinition(name = "java:app/jms/packed", interfaceName = "jakarta.jms.Queue", destinationName = "packed")
@SuppressWarnings("serial")
public class Shop extends HttpServlet {
    @Resource
    ConnectionFactory factory;

    @Resource(lookup = "java:app/jms/orders")
    Queue orders;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(orders, request.getParameter("order"));
        }
        response.setStatus(202);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (JMSContext jms = factory.createContext()) {
            response.setHeader("Provider", jms.getMetaData().getClass().getName());
            var shipped = jms.createConsumer(jms.createQueue("shipped"));
            for (String order = shipped.receiveBodyNoWait(String.class);
                    order != null;
                    order = shipped.receiveBodyNoWait(String.class)) {
                response.getWriter().println(order);
            }
        }
    }
}
