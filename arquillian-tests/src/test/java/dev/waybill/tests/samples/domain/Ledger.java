package dev.waybill.tests.samples.domain;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.naming.InitialContext;
import javax.sql.DataSource;

/**
 * An application that knows nothing of Waybill. A POST writes {@code entry} to each of {@code places} in one transaction,
 * and a GET lists one place. A place is the JNDI name of a data source or a connection factory, or a {@link Stall}.
 */
@WebServlet("/")
@SuppressWarnings({"serial", "BanJNDI"})
public class Ledger extends HttpServlet {
    @Resource(lookup = "java:appserver/TransactionManager")
    TransactionManager transactions;

    @Resource
    UserTransaction own;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            own.begin();
            for (String place : request.getParameter("places").split(",", -1)) {
                if (place.startsWith("stall-")) {
                    transactions.getTransaction().enlistResource(new Stall(place, response));
                } else {
                    write(InitialContext.doLookup(place), request.getParameter("entry"));
                }
            }
            own.commit();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        try {
            response.getWriter().print(String.join(",", read(InitialContext.doLookup(request.getParameter("place")))));
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    static void write(Object place, String entry) throws SQLException {
        if (place instanceof ConnectionFactory factory) {
            try (JMSContext jms = factory.createContext()) {
                jms.createProducer().send(jms.createQueue("ledger"), entry);
            }
            return;
        }
        try (Connection connection = ((DataSource) place).getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into entries values (?)")) {
            insert.setString(1, entry);
            insert.executeUpdate();
        }
    }

    private static List<String> read(Object place) throws Exception {
        List<String> entries = new ArrayList<>();
        if (place instanceof ConnectionFactory factory) {
            try (JMSContext jms = factory.createContext()) {
                for (var messages = jms.createBrowser(jms.createQueue("ledger")).getEnumeration();
                        messages.hasMoreElements(); ) {
                    entries.add(((Message) messages.nextElement()).getBody(String.class));
                }
            }
        } else {
            try (Connection connection = ((DataSource) place).getConnection();
                    PreparedStatement select = connection.prepareStatement("select entry from entries");
                    ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    entries.add(rows.getString(1));
                }
            }
        }
        Collections.sort(entries);
        return entries;
    }
}
