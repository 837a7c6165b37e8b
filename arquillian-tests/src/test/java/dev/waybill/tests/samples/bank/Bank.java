package dev.waybill.tests.samples.bank;

import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Writes an entry to a queue and to four data sources, in one transaction. */
@DataSourceDefinition(
        name = Bank.OWN,
        className = "org.postgresql.xa.PGXADataSource",
        url = "jdbc:postgresql://127.0.0.1/replaced",
        user = "replaced",
        password = "replaced")
@Dependent
@SuppressWarnings("serial")
@WebServlet("/*")
public class Bank extends HttpServlet {
    public static final String OWN = "java:app/jdbc/audit";

    @Inject
    JMSContext jms;

    @Resource
    DataSource standard;

    @Resource(lookup = "jdbc/bank")
    DataSource bank;

    @Resource(lookup = "jdbc/notes")
    DataSource notes;

    @Resource(lookup = OWN)
    DataSource audit;

    @Resource
    UserTransaction transaction;

    @Resource(lookup = "java:appserver/TransactionManager")
    TransactionManager transactions;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            switch (request.getPathInfo()) {
                case "/create" -> create();
                case "/write" -> write(request.getParameter("entry"), request.getParameter("pause") != null);
                case "/resume" -> Pause.resume();
                default -> response.getWriter().print(entries());
            }
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private List<DataSource> sources() {
        return List.of(standard, notes, bank, audit);
    }

    private void create() throws SQLException {
        for (DataSource source : sources()) {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE ledger (entry VARCHAR(20))");
            }
        }
    }

    /** Payara commits in the order of enlistment, so a pause comes after Waybill's commit and before the databases'. */
    private void write(String entry, boolean pause) throws Exception {
        transaction.begin();
        jms.createProducer().send(jms.createQueue("ledger"), entry);
        if (pause) {
            transactions.getTransaction().enlistResource(new Pause(entry));
        }
        for (DataSource source : sources()) {
            try (Connection connection = source.getConnection();
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?)")) {
                insert.setString(1, entry);
                insert.executeUpdate();
            }
        }
        transaction.commit();
    }

    private List<List<String>> entries() throws SQLException {
        List<List<String>> all = new ArrayList<>();
        for (DataSource source : sources()) {
            try (Connection connection = source.getConnection();
                    Statement query = connection.createStatement();
                    ResultSet rows = query.executeQuery("SELECT entry FROM ledger ORDER BY entry")) {
                List<String> entries = new ArrayList<>();
                while (rows.next()) {
                    entries.add(rows.getString(1));
                }
                all.add(entries);
            }
        }
        return all;
    }
}
