package dev.waybill.insurance.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.WaybillMessage;
import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.domain.Verdict.Outcome;
import dev.waybill.insurance.service.Answers;
import jakarta.ejb.EJBException;
import jakarta.jms.Message;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnswerRelayTest {
    private static final String APPLIED = "{\"outcome\":\"APPLIED\"}";

    private final List<Outcome> recorded = new ArrayList<>();
    private final List<Object> putOff = new ArrayList<>();
    private Denied.Why trouble;

    private final AnswerRelay relay = new AnswerRelay(
            new Answers() {
                @Override
                public boolean record(Answer answer) {
                    if (trouble != null) {
                        throw new Denied(trouble, "trouble");
                    }
                    return recorded.add(answer.verdict().outcome());
                }
            },
            new Outbox());

    @Test
    void answersAndDeadLettersWaitForADatabaseThatIsAway() {
        trouble = Denied.Why.DATABASE_DOWN;
        relay.relay(answer(APPLIED, 1));
        relay.relayDead(answer(APPLIED, 1));
        assertThat(putOff).hasSize(2);
    }

    @Test
    void aLockedMemberIsRetriedWithoutPausingTheOthers() {
        trouble = Denied.Why.BUSY;
        assertThatThrownBy(() -> relay.relay(answer(APPLIED, 1))).isInstanceOf(EJBException.class);
        assertThat(putOff).isEmpty();
    }

    @Test
    void aDeadAnswerKeepsItsVerdictUnlessItCannotBeReadOrKeepsFailing() {
        relay.relayDead(answer(APPLIED, 1));
        relay.relayDead(answer("garbage", 1));
        relay.relayDead(answer(APPLIED, AnswerRelay.LAST_TRIES + 1));
        assertThat(recorded).containsExactly(Outcome.APPLIED, Outcome.FAILED, Outcome.FAILED);
    }

    private Message answer(String body, int delivery) {
        Map<String, Object> properties = Map.of(
                "format",
                1,
                "host",
                "health",
                "memberId",
                "M1",
                "reference",
                "R",
                "version",
                1L,
                "JMSXDeliveryCount",
                delivery);
        return (Message) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {WaybillMessage.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "getBody" -> body;
                    case "notNow" -> putOff.add(arguments[0]);
                    case "propertyExists" -> properties.containsKey((String) arguments[0]);
                    default -> properties.get((String) arguments[0]);
                });
    }
}
