/** The application's transactions, its settings and its start. */
@NullMarked
package dev.waybill.insurance.service;

import org.jspecify.annotations.NullMarked;
