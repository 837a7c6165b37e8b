package dev.waybill.engine.operate;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.operate.MessagePage;
import dev.waybill.api.operate.Operator;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.ArrivalOrder;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.security.Principal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Follows a queue's end for one principal. Its cursor is the last id that it saw of each priority. */
record Tail(Machinery machinery, Gate gate, Readers readers, Principal principal, Searches searches) {
    private static final int PAGE = 200;
    private static final long PAGE_BYTES = 8 << 20;

    String cursorBefore(String name, int last) {
        if (last < 0 || last > Operator.LARGEST_PAGE) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "A tail begins 0 to " + Operator.LARGEST_PAGE + " messages before the end");
        }
        LiveQueue queue = readers.existing(principal, name, Right.BROWSE);
        long[] afterIds = new long[ArrivalOrder.PRIORITIES];
        Arrays.setAll(afterIds, priority -> machinery.store().nextId(priority) - 1);
        var order = new ArrivalOrder(machinery.store(), Scan.of(queue.id()));
        Deque<Entry> latest = new ArrayDeque<>();
        for (Entry entry = order.next(); last > 0 && entry != null; entry = order.next()) {
            latest.addLast(entry);
            if (latest.size() > last) {
                latest.removeFirst();
            }
        }
        for (Entry entry : latest) {
            int priority = entry.envelope().priority();
            afterIds[priority] = Math.min(afterIds[priority], entry.id() - 1);
        }
        return cursorOf(afterIds);
    }

    MessagePage after(String name, MessageFilter filter, String cursor, boolean content) {
        LiveQueue queue = readers.existing(principal, name, Right.BROWSE);
        var criteria = new Criteria(machinery, gate, principal, queue, filter);
        boolean readsContent = content || criteria.readsContent();
        if (readsContent) {
            gate.require(principal, Right.READ_CONTENT, queue.origin().name());
        }
        var order = new ArrivalOrder(machinery.store(), Scan.of(queue.id()), idsOf(cursor));
        List<FoundMessage> found = new ArrayList<>();
        long examined = 0;
        for (long bytes = 0; examined < PAGE && bytes < PAGE_BYTES; examined++) {
            Entry entry = order.next();
            if (entry == null) {
                break;
            } else if (readsContent && examined == 0) {
                // Only now, or watching a quiet queue would fill the audit trail.
                readers.admitToContent(principal, queue);
            }
            bytes += entry.sizeBytes();
            Payloads.Opened opened = criteria.admits(entry) ? searches.visible(queue, entry) : null;
            if (opened != null && criteria.matches(entry, opened.stored())) {
                found.add(searches.describe(queue, entry, opened, content));
            }
        }
        return new MessagePage(found, cursorOf(order.afterIds()), examined);
    }

    private static String cursorOf(long[] afterIds) {
        return LongStream.of(afterIds).mapToObj(Long::toString).collect(Collectors.joining("_"));
    }

    private static long[] idsOf(String cursor) {
        if (!cursor.matches("(-1|\\d{1,18})(_(-1|\\d{1,18})){" + (ArrivalOrder.PRIORITIES - 1) + "}")) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "That is no cursor that a tail gave");
        }
        return Stream.of(cursor.split("_")).mapToLong(Long::parseLong).toArray();
    }
}
