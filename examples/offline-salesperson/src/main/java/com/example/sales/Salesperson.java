package com.example.sales;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.WaybillException;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Locale;

/** Takes each line of its input as an order, and lists the orders at an empty line and at the end. */
public final class Salesperson {
    /** Where the {@code waybill} command looks too. */
    private static final String STORE = "waybill:file:data/store";

    private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

    private Salesperson() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean waits = List.of(arguments).equals(List.of("--wait"));
        if (arguments.length > 0 && !waits) {
            fail("The only option is --wait. Orders are read from standard input, one a line.");
        }
        // For as long as the factory is open, its engine calls the central node and delivers what waits.
        try (var factory = new WaybillConnectionFactory(STORE)) {
            var book = new OrderBook(factory);
            takeOrders(book);
            while (waits && !book.isSettled()) {
                Thread.sleep(200);
            }
            show(book);
        } catch (CharacterCodingException e) {
            fail("The input is not UTF-8. Only the orders shown as taken were.");
        } catch (JMSException | JMSRuntimeException | WaybillException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    private static void takeOrders(OrderBook book) throws IOException, JMSException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8.newDecoder()));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String text = line.replace("\uFEFF", "").strip();
            if (text.isEmpty()) {
                show(book);
            } else {
                book.take(text);
                OUT.println("Taken: " + text);
            }
        }
    }

    private static void show(OrderBook book) throws JMSException {
        List<OrderBook.Order> orders = book.list();
        if (orders.isEmpty()) {
            OUT.println("No orders yet.");
        }
        for (OrderBook.Order order : orders) {
            String reason = order.reason().isEmpty() ? "" : " (" + order.reason() + ")";
            OUT.println(order.state().name().toLowerCase(Locale.ROOT) + "  " + order.text() + reason);
        }
    }

    private static void fail(String why) {
        System.err.println(why);
        System.exit(1);
    }
}
