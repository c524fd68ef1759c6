"""The yardstick: a FastAPI endpoint that takes a recommendation's body and does nothing."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Question(BaseModel):
    demand: list[int]
    selector: str


@app.post("/recommend")
async def recommend(question: Question) -> dict:
    return {}
