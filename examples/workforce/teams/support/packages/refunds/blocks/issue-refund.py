from tandem.packages import Context, block

MAX_WITHOUT_APPROVAL = 500


@block(name="issue-refund")
def issue_refund(invoice_id: str, amount: float, context: Context) -> str:
    """Pay an amount in dollars back to the customer."""
    if not 0 < amount <= MAX_WITHOUT_APPROVAL:
        raise ValueError(f"a refund is above $0 and at most ${MAX_WITHOUT_APPROVAL}; more needs a manager")
    update = """UPDATE invoices SET refunded = round(refunded + :amount, 2)
                WHERE id = :id AND round(refunded + :amount, 2) <= total RETURNING id"""
    if not context.stores["invoices"].execute(update, {"id": invoice_id.upper(), "amount": amount}).fetchall():
        raise ValueError(f"{invoice_id} is not an invoice with ${amount:.2f} left to refund")
    return f"Refunded ${amount:.2f} on {invoice_id}."
