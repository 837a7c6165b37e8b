package dev.waybill.tests.samples.ledger;

import dev.waybill.tests.samples.IdleResource;
import jakarta.annotation.Resource;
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
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import javax.transaction.xa.Xid;

/** Receives an order, sends its receipt and writes its row in one transaction, which stops for good at the step that the order names. */
@Dependent
@SuppressWarnings("serial")
@WebServlet("/*")
public class Teller extends HttpServlet {
    @Inject
    JMSContext jms;

    @Resource(lookup = "jdbc/bank")
    DataSource bank;

    @Resource
    UserTransaction transaction;

    @Resource(lookup = "java:appserver/TransactionManager")
    TransactionManager transactions;

    /** Payara prepares and commits in the order of enlistment. */
    private record Stop(String place, String step) implements IdleResource {
        @Override
        public int prepare(Xid xid) {
            stopIf(step, "prepare-" + place);
            return XA_OK;
        }

        @Override
        public void commit(Xid xid, boolean onePhase) {
            stopIf(step, "commit-" + place);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        String step = request.getParameter("step");
        try {
            if (request.getPathInfo().equals("/order")) {
                jms.createProducer().setJMSCorrelationID(step).send(jms.createQueue("orders"), step);
            } else {
                book(step);
            }
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private void book(String step) throws Exception {
        transaction.setTransactionTimeout(600);
        transaction.begin();
        transactions.getTransaction().enlistResource(new Stop("neither", step));
        String order = jms.createConsumer(jms.createQueue("orders"), "JMSCorrelationID = '" + step + "'")
                .receiveBody(String.class);
        jms.createProducer().send(jms.createQueue("receipts"), order);
        transactions.getTransaction().enlistResource(new Stop("waybill", step));
        try (Connection connection = bank.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?)")) {
            insert.setString(1, order);
            insert.executeUpdate();
        }
        transactions.getTransaction().enlistResource(new Stop("both", step));
        stopIf(step, "working");
        transaction.commit();
    }

    private static void stopIf(String wanted, String reached) {
        if (wanted.equals(reached)) {
            System.out.println("stopped at " + reached + ".");
            new Semaphore(0).acquireUninterruptibly();
        }
    }
}
