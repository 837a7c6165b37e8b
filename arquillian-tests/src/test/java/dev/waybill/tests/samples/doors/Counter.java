package dev.waybill.tests.samples.doors;

import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Does an operation with a user's JMS credentials, or has the MDB do it. */
@WebServlet({"/jms", "/mdb"})
@SuppressWarnings("serial")
public class Counter extends HttpServlet {
    @Resource
    ConnectionFactory factory;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        JsonObject json = Json.createReader(request.getInputStream()).readObject();
        Map<String, String> given = json.keySet().stream().collect(Collectors.toMap(name -> name, json::getString));
        response.getWriter().print(request.getServletPath().equals("/jms") ? asUser(given) : asBean(given));
    }

    private String asUser(Map<String, String> given) {
        String user = given.get("principal");
        String password = given.get("password");
        Waybill waybill = Waybill.of(factory)
                .signIn(user, password.toCharArray(), Origin.LOCAL)
                .orElseThrow()
                .waybill(Origin.LOCAL);
        try (JMSContext jms = factory.createContext(user, password)) {
            return InJava.attempt(jms, waybill, given);
        }
    }

    private String asBean(Map<String, String> given) throws IOException {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("errands"), Map.<String, Object>copyOf(given));
            return Errands.OUTCOMES.poll(2, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }
}
