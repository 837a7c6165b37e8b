package dev.waybill.tests.samples.declared;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Shows what the injected {@link Waybill} sees. */
@SuppressWarnings("serial")
@WebServlet("/declared/*")
public class Dispatch extends HttpServlet {
    @Inject
    Waybill waybill;

    @Inject
    Porter porter;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = request.getParameter("name");
        Object answer;
        try {
            answer = switch (request.getPathInfo()) {
                case "/who" -> List.of(waybill.principal(), porter.principal(), onAThreadOfNobodys());
                case "/describe" -> describe(waybill.describe(name));
                case "/acl" -> waybill.acls().get(name);
                case "/subscribers" -> waybill.subscribers(name).list();
                case "/depth" -> waybill.depth(name);
                case "/send" -> send(name);
                case "/seen" -> porter.seen();
                default -> throw new IllegalArgumentException(request.getPathInfo());
            };
        } catch (WaybillException e) {
            answer = e.code();
        }
        response.getWriter().print(answer);
    }

    private String onAThreadOfNobodys() {
        return CompletableFuture.supplyAsync(waybill::principal, task -> {
                    var thread = new Thread(null, task, "nobody's", 0, false);
                    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
                    thread.start();
                })
                .join();
    }

    private static String describe(DestinationInfo info) {
        return info.owner() + ": " + info.settings();
    }

    private String send(String queue) {
        try (JMSContext jms = waybill.connectionFactory().createContext()) {
            jms.createProducer().send(jms.createQueue(queue), "parcel");
        }
        return "sent";
    }
}
