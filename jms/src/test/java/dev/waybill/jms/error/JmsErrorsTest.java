package dev.waybill.jms.error;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JmsErrorsTest {
    @ParameterizedTest
    @EnumSource(ErrorCode.class)
    void theCodeTheTextAndTheCauseSurviveBothConversions(ErrorCode code) {
        var failure = new WaybillException(code, "why");
        JMSException checked = JmsErrors.toJms(failure);
        JMSRuntimeException unchecked = JmsErrors.toRuntime(checked);

        assertThat(checked.getLinkedException()).isSameAs(failure);
        assertThat(unchecked).hasMessage("why").rootCause().isSameAs(failure);
        assertThat(unchecked.getErrorCode()).isEqualTo(code.name());
    }

    @ParameterizedTest
    @CsvSource({
        "NO_SUCH_DESTINATION,InvalidDestination",
        "INVALID_MESSAGE,MessageFormat",
        "FULL,ResourceAllocation",
        "ACCESS_DENIED,JMSSecurity",
        "ROLLED_BACK,TransactionRolledBack",
        "CLOSED,IllegalState",
        "OUTCOME_UNKNOWN,JMS"
    })
    void aFailureHasTheFittingType(ErrorCode code, String kind) {
        assertThat(JmsErrors.toJms(new WaybillException(code, "why")).getClass().getName())
                .isEqualTo("jakarta.jms." + kind + "Exception");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMS",
                "IllegalState",
                "InvalidClientID",
                "InvalidDestination",
                "InvalidSelector",
                "JMSSecurity",
                "MessageFormat",
                "MessageNotWriteable",
                "ResourceAllocation",
                "TransactionInProgress",
                "TransactionRolledBack"
            })
    void aCheckedExceptionBecomesItsUncheckedTwin(String kind) throws Exception {
        var checked = Class.forName("jakarta.jms." + kind + "Exception")
                .asSubclass(JMSException.class)
                .getConstructor(String.class)
                .newInstance("why");

        assertThat(JmsErrors.toRuntime(checked).getClass().getSimpleName()).isEqualTo(kind + "RuntimeException");
    }
}
