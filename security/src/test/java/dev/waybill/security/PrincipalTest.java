package dev.waybill.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrincipalTest {
    @Test
    void aPrincipalPrintsAsItsName() {
        assertThat(Principal.application("Shop")).hasToString("app:Shop");
        assertThat(Principal.user(" Ann ")).hasToString("ann");
    }

    @Test
    void aUserCannotBeNamedLikeAnApplicationOrTheOwner() {
        for (Principal other : List.of(Principal.OWNER, Principal.application("shop"))) {
            assertThatThrownBy(() -> Principal.user(other.name())).isInstanceOf(WaybillException.class);
            assertThatThrownBy(() -> new Principal(Principal.Kind.USER, other.name()))
                    .isInstanceOf(WaybillException.class);
        }
    }

    @Test
    void rightsHaveTheirDocumentedSpelling() {
        assertThat(Stream.of(Right.values()).filter(right -> !right.isOnNode()))
                .extracting(Right::toString)
                .containsExactly(
                        "send", "receive", "browse", "read-content", "replay", "purge", "configure", "manage-acl");
    }
}
