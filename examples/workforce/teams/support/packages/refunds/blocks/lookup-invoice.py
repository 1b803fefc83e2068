from tandem.packages import Context, block


@block(name="lookup-invoice")
def lookup_invoice(invoice_id: str, context: Context) -> str:
    """Get an invoice's item, total and refunds so far."""
    query = "SELECT item, total, refunded FROM invoices WHERE id = ?"
    row = context.stores["invoices"].execute(query, (invoice_id.upper(),)).fetchone()
    if row is None:
        raise LookupError(f"there is no invoice {invoice_id}")
    item, total, refunded = row
    status = f"${refunded:.2f} of it has been paid back" if refunded else "There has been no refund"
    return f"{invoice_id} is for: {item}. The customer paid ${total:.2f}. {status}."
