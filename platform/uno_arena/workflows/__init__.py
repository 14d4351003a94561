"""Operations that cross apps, such as deleting an account or changing a league."""
