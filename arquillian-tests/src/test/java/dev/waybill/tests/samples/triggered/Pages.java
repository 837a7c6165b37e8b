package dev.waybill.tests.samples.triggered;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Sends a page, has a webhook watch those that were made, or lists a queue. */
@SuppressWarnings("serial")
@WebServlet("/pages")
public class Pages extends HttpServlet {
    @Inject
    Waybill waybill;

    @Inject
    Switchboard switchboard;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        if (request.getParameter("call") != null) {
            switchboard.call(request.getParameter("call"));
        } else if (request.getParameter("webhook") != null) {
            waybill.triggers().put(Trigger.peeking("tell", "paged", Rule.webhook(request.getParameter("webhook"))));
        } else {
            try {
                for (Message message :
                        waybill.browse(request.getParameter("list"), true).toList()) {
                    String detail = message.getStringProperty(DeadLetters.DETAIL);
                    response.getWriter()
                            .println(message.getBody(String.class) + " from " + message.getStringProperty("JMSXUserID")
                                    + (detail == null ? "" : ": " + detail));
                }
            } catch (JMSException e) {
                throw new ServletException(e);
            }
        }
    }
}
