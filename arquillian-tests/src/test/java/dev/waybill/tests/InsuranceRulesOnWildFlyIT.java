package dev.waybill.tests;

import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WildFly;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The rules again, with Hibernate, RESTEasy and Elytron in place of Payara's parts. */
@Tag("slow")
class InsuranceRulesOnWildFlyIT extends InsuranceRulesIT {
    @Override
    Server demo(Map<String, String> settings) {
        WildFly wildFly = WildFly.withDemo();
        settings.forEach(wildFly::set);
        return wildFly;
    }

    /** WildFly lets deliveries finish before it stops the simulators, so that stop would take the adapter's full minute. */
    @Override
    void leaveACallInFlight() {}

    @Override
    Path log(Server stopped) {
        return ((WildFly) stopped).log();
    }
}
