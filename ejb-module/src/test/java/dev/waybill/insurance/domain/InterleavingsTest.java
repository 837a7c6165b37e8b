package dev.waybill.insurance.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.insurance.domain.AddressChange.Resolution;
import dev.waybill.insurance.domain.AddressChange.Status;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Submits, deliveries, dead letters, repeats and settlements, in any order that the queues allow and some that they do not. */
class InterleavingsTest {
    private static final List<String> STATES = List.of("CA", "CA", "NV", "TX");

    @Property(tries = 3000, seed = "20260105")
    void everyChangeFinishesAndBothHostsAgreeOnTheNewestThatStands(@ForAll Random random) {
        Office office = new Office();
        office.submit(pick(random, STATES));
        boolean inOrder = random.nextBoolean();
        for (int step = random.nextInt(60); step > 0; step--) {
            act(office, random, inOrder);
            assertThat(office.changes)
                    .filteredOn(change -> change.status() == Status.NEEDS_CALLBACK)
                    .isSubsetOf(office.latest());
        }

        office.runBoth();
        for (int round = 0; round < 20 && office.latest().status() == Status.NEEDS_CALLBACK; round++) {
            settle(office, random);
            office.runBoth();
        }

        assertThat(office.changes).extracting(AddressChange::status).isSubsetOf(Status.COMPLETED, Status.RESOLVED);
        Address expected = office.latest().order().address();
        assertThat(office.member.address()).isEqualTo(expected);
        assertThat(office.member.plan()).isEqualTo(office.at(Host.HEALTH).plan());
        for (Host host : Host.values()) {
            assertThat(office.at(host).address()).isEqualTo(expected);
            assertThat(office.hosts.get(host).applied(Office.MEMBER_ID))
                    .extracting(Order::version)
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
        assertNothingOlderThanAFinishedChangeWon(office, expected);
    }

    /** The final address is that of the last change that went through or that nobody turned down, or of a later one. */
    private static void assertNothingOlderThanAFinishedChangeWon(Office office, Address last) {
        List<AddressChange> changes = office.changes;
        for (int i = 0; i < changes.size(); i++) {
            AddressChange change = changes.get(i);
            Resolution resolution = change.resolution().orElse(null);
            boolean wentThrough = resolution != Resolution.WITHDRAWN && resolution != Resolution.SUPERSEDED;
            if (wentThrough || !office.givenUp.contains(change.requested())) {
                assertThat(changes.subList(i, changes.size()))
                        .extracting(AddressChange::requested)
                        .contains(last);
            } else if (resolution == Resolution.WITHDRAWN) {
                assertThat(last).isNotEqualTo(change.requested());
            }
        }
    }

    private static void act(Office office, Random random, boolean inOrder) {
        Host host = pick(random, List.of(Host.values()));
        List<Order> waiting = office.orders.get(host);
        switch (random.nextInt(12)) {
            case 0, 1 -> office.submit(pick(random, STATES));
            case 2, 3, 4 -> takeOne(waiting, random, inOrder, order -> office.deliver(host, order));
            case 5, 6, 7 -> takeOne(office.answers, random, inOrder, office::record);
            case 8 ->
                office.deliver(host, inOrder && !waiting.isEmpty() ? waiting.get(0) : pick(random, office.published));
            case 9 -> {
                if (!waiting.isEmpty()) {
                    office.poison(host);
                }
            }
            default -> {
                if (office.latest().status() == Status.NEEDS_CALLBACK) {
                    settle(office, random);
                }
            }
        }
    }

    private static void settle(Office office, Random random) {
        if (random.nextBoolean()) {
            office.resolve(office.latest());
        } else {
            office.withdraw(office.latest());
        }
    }

    private static <T> void takeOne(List<T> queue, Random random, boolean inOrder, Consumer<T> handler) {
        if (!queue.isEmpty()) {
            handler.accept(queue.remove(inOrder ? 0 : random.nextInt(queue.size())));
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
