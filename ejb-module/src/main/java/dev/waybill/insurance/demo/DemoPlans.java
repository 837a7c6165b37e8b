package dev.waybill.insurance.demo;

import dev.waybill.insurance.domain.State;
import java.util.List;
import java.util.stream.Stream;

/** The simulated health host's plans. All that it offers are regional, so the call-back can be tried again and again. */
final class DemoPlans {
    static final String NATIONWIDE = "Nationwide PPO";

    private DemoPlans() {}

    static List<String> offeredIn(State state) {
        return Stream.of("Select HMO", "Choice PPO", "Saver HDHP")
                .map(kind -> state.fullName() + " " + kind)
                .toList();
    }

    static boolean isValid(String plan, State state) {
        return plan.equals(NATIONWIDE) || offeredIn(state).contains(plan);
    }
}
