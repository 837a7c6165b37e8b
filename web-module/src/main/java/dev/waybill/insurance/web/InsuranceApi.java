package dev.waybill.insurance.web;

import dev.waybill.insurance.service.Roles;
import jakarta.annotation.security.DeclareRoles;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** The HTTP API. In an EAR, Payara knows a role in the WAR only if a class in the WAR declares it. */
@ApplicationPath("api")
@DeclareRoles({Roles.AGENTS, Roles.SUPERVISORS, Roles.ADMINISTRATORS})
public class InsuranceApi extends Application {}
